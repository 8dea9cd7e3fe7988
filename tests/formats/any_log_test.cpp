#include "tests/formats/log_rows.h"

using namespace trialview;
using namespace trialview::testing;

/// Logs as people print them. Each row imitates one habit.
class AnyLogTest : public QObject {
    Q_OBJECT

private slots:
    void fields_data() {
        addColumns();
        row("after an abbreviation", "step 1\nEvent@Avg. F1: 2.5\nstep 2\nEvent@Avg. F1: 1.5\n",
            "global Event@Avg. F1 1:2.5 2:1.5");
        row("only a mode, after its measure", "Epoch 1 | Loss - Train: 2.5, Val: 3.5 | Acc → Train: 0.5, Val: 0.25\n",
            "eval Acc Val 1:0.25; eval Loss Val 1:3.5; train Acc Train 1:0.5; train Loss Train 1:2.5");
        row("the same after a long dash", "Epoch 1 | Loss – Train: 2.5\n", "train Loss Train 1:2.5");
        row("modes in a measure's bracket", "Epoch 1: loss (train=2.5, val=3.5) lr=0.5, test=0.25\n",
            "eval loss val 1:3.5; global lr 1:0.5; test test 1:0.25; train loss train 1:2.5");
        row("before a sample of text",
            "[10] loss 3.5 | sample: the cat\n[20] loss 2.5 | sample: a dog sat\n[30] loss 1.5 | sample: we ran",
            "global loss 10:3.5 20:2.5 30:1.5");
        row("before a file's name, under headings",
            "Epoch 1\nloss: 2.5 (last was rain.wav)\nEpoch 2\nloss: 1.5 (last was wind.wav)\n",
            "global loss 1:2.5 2:1.5");
        row("before words that give it a mode",
            "Epoch 1 acc: 0.5 on the training set\nEpoch 1 acc: 0.25 on the test set\n",
            "test acc 1:0.25; train acc 1:0.5");
        row("with a power", "epoch 1 | R^2=0.5\n", "global R^2 1:0.5");
        row("after a mode and a mark", "epoch 1 | val=acc=0.5\n", "eval acc 1:0.5");
        row("after a comma", "epoch 1, step 10, loss, 0.5\nepoch 1, step 20, loss, 0.25\n",
            "global loss 10:0.5 20:0.25");
        row("only spaces", "iter 0: loss 4.5, time 26.1ms, mfu 81.2%\n",
            "global loss 0:4.5; global mfu 0:81.2; global time 0:26.1");
        row("a unit of time that changes",
            "0:\tlearn: 4.5\ttotal: 950ms\tremaining: 2m\n1:\tlearn: 3.5\ttotal: 1.25s\tremaining: 30s\n"
            "2:\tlearn: 2.5\ttotal: 2.5s\tremaining: 15s\n3:\tlearn: 1.5\ttotal: 2m\tremaining: 0us\n",
            "global remaining 0:2 1:0.5 2:0.25 3:0; global total 0:950 1:1250 2:2500 3:120000; "
            "train learn 0:4.5 1:3.5 2:2.5 3:1.5");
        row("a unit of size that changes", "step 1 loss=2 mem=512MB rss=900K\nstep 2 loss=1 mem=1.5 GiB rss=0.5M\n",
            "global loss 1:2 2:1; global mem 1:512 2:1536; global rss 1:900000 2:500000");
        row("a unit that changes in a rate", "step 1 loss=2 pace=500ms/step\nstep 2 loss=1 pace=2s/step\n",
            "global loss 1:2 2:1; global pace 1:500 2:2000");
        row("a count that is multiplied out", "step 1 loss=2 tokens=900K\nstep 2 loss=1 tokens=0.5M\n",
            "global loss 1:2 2:1; global tokens 1:900000 2:500000");
        row("a unit that changes without a counter",
            "loss: 5.5 took: 500ms\nloss: 4.5 took: 2s\nloss: 3.5 took: 250ms\nloss: 2.5 took: 3s\nloss: 1.5 took: "
            "4s\n",
            "global loss 0:5.5 1:4.5 2:3.5 3:2.5 4:1.5; global took 0:500 1:2000 2:250 3:3000 4:4000");
        row("several words", "step 1 | lm loss: 2.5 | number of nan iterations: 0 | Top 1 acc: 0.5\n",
            "global Top 1 acc 1:0.5; global lm loss 1:2.5; global number of nan iterations 1:0");
        row("a unit before the next key", "step 1 took: 3.5 sec loss: 2.5\n", "global loss 1:2.5; global took 1:3.5");
        row("thousands", "step: 1,000 tps: 9,982 tokens: 1,234,567.5 mem: 41.2GiB(52%)\n",
            "global mem 1000:41.2; global tokens 1000:1234567.5; global tps 1000:9982");
        row("decimal commas", "step=1 loss=1,250\nstep=2 loss=0,5\n", "global loss 1:1.25 2:0.5");
        row("running means", "Epoch: [0][1/9] Loss 2.5 (3.5) Acc@1 10.0 ( 9.0)\n",
            "global Acc@1 1:10; global Loss 1:2.5");
        row("wrapped", "step 1 a=tensor(0.5, device='cuda:0') b=np.float64(1.5) c=[2.5] d=[1.5, 2.5]\n",
            "global a 1:0.5; global b 1:1.5; global c 1:2.5");
        row("the number first", "1: 9.5, 8.5 avg loss, 0.001 rate\n2: 7.5, 8.0 avg loss, 0.001 rate\n",
            "global avg loss 1:8.5 2:8; global rate 1:0.001 2:0.001");
        row("times and versions", "step 1 loss=2.5 eta=0:58:10 took: 1m 23s torch=2.1.0 on=2024-03-05\n",
            "global loss 1:2.5");
        row("a logger's place", "train.py[line:12] epoch 1 loss=2.5\n", "global loss 1:2.5");
        row("dimensions", "step 1 | 2D loss: 2.5 | 3D loss: 1.5\n", "global 2D loss 1:2.5; global 3D loss 1:1.5");
        row("a share", "epoch 1 Accuracy: 95/200 (47%)\n", "global Accuracy 1:47");
        row("JSON after a prefix",
            R"(INFO:root:stats {"iter": 5, "split": "val", "top": {"loss": "0.5"}})"
            "\n",
            "eval top/loss 5:0.5");
        row("named before the counter", "Average loss at step 20: 2.5\nCost after iteration 30 is 1.5\n",
            "global Average loss 20:2.5; global Cost 30:1.5");
        row("a share that is worked out", "step 1 accuracy: 25/100=0.25\n", "global accuracy 1:0.25");
        row("one key twice", "step 1 loss: 2.5 loss: 3.5\n", "global loss (2) 1:3.5; global loss 1:2.5");
        row("not finite", "step 1 loss 2.5\nstep 2 loss nan\nstep 3 loss -inf\n", "global loss 1:2.5 2:nan 3:-inf");
        row("other scripts", "Epoch 1 损失：0.5 ➜ λ: 2.5\n", "global λ 1:2.5; global 损失 1:0.5");
        row("arrows", "Epoch 1 -> Loss -> 2.5 Acc -> 0.5\n", "global Acc 1:0.5; global Loss 1:2.5");
        row("dots and a long arrow", "Epoch 1 loss...2.5 acc ==> 0.5\n", "global acc 1:0.5; global loss 1:2.5");
        row("brackets in brackets", "Epoch 1 D(x): 0.5, D(G(z)): 0.25\n", "global D(G(z)) 1:0.25; global D(x) 1:0.5");
        row("a mean over episodes", "step 5 loss 2.5\nAvg. test reward (10 episodes): 1.5\n",
            "global loss 5:2.5; test Avg. test reward (10 episodes) 5:1.5");
    }
    void fields() { compareRow(); }

    void modesAndLinesWithoutACounter_data() {
        addColumns();
        row("training goes on after an evaluation",
            "Step 1\nloss: 2.5\nStep 2\nloss: 2.0\nStep 3\nEvaluating\nacc: 0.5\nloss: 1.5\n",
            "eval acc 3:0.5; global loss 1:2.5 2:2 3:1.5");
        row("a job that died in its second epoch", "Epoch: 01 | Time: 1m 40s\n\tTrain Loss: 2.5\n\t Val. Loss: 3.5\n",
            "eval Val. Loss 1:3.5; train Train Loss 1:2.5");
        row("the size of each job's data",
            "Train samples: 10\nEpoch 1 loss: 4.5\nEpoch 2 loss: 3.5\nTrain samples: 20\nEpoch 1 loss: 2.5\nTrain "
            "samples: 30\n"
            "Epoch 1 loss: 1.5\nEpoch 2 loss: 1.25\nTrain samples: 40\nEpoch 1 loss: 0.5\n",
            "global loss 1:4.5 2:3.5 1:2.5 1:1.5 2:1.25 1:0.5");
        row("a coefficient that is a score",
            "Epoch 1\nDice Coeff: 0.25\ndice_loss_coef: 2.0\nEpoch 2\nDice Coeff: 0.5\ndice_loss_coef: 3.0\n",
            "global Dice Coeff 1:0.25 2:0.5");
        row("the planned epochs", "Epochs=60 | LR=0.5\nEpoch 1 loss=2.5 LR=0.25\n",
            "global LR 1:0.25; global loss 1:2.5");
        row("settings of a second start",
            "Epoch 1 loss=2.5\nEvaluating\n2024-01-01 10:00:00 INFO - Config: {'seed': 1, 'loss': {'margin': 0.5}}\n",
            "global loss 1:2.5");
        row("the framework's own remarks",
            "Epoch 1\nloss=2.5\nI core/a.cc:4] Key hash: 7\nEpoch 2\nloss=1.5\nI core/a.cc:4] Key hash: 8\n"
            "Epoch 3\nI core/a.cc:4] Key hash: 9\n",
            "global loss 1:2.5 2:1.5");
        row("shortened", "Epoch 1 | Tr Loss=2.5 Acc=0.5 | Va Loss=1.5 Acc=0.25\n",
            "eval Acc 1:0.25; eval Va Loss 1:1.5; train Acc 1:0.5; train Tr Loss 1:2.5");
        row("a marked key leads",
            "Epoch 0/9\ntrain Loss: 2.5 Acc: 0.1\nval Loss: 3.5 Acc: 0.2\nBest val Acc: 0.2\n"
            "Epoch 1/9\ntrain Loss: 1.5 Acc: 0.3\nval Loss: 2.5 Acc: 0.4\n",
            "eval Acc 0:0.2 1:0.4; eval val Loss 0:3.5 1:2.5; train Acc 0:0.1 1:0.3; train train Loss 0:2.5 1:1.5");
        row("the latest step", "Test set: loss: 9.5\nstep 5 loss 2.5\nTest set: loss: 3.5\n",
            "global loss 5:2.5; test loss 5:3.5");
        row("a pass", "Epoch: [0][1/9] Acc 1.5\nTest: [1/4] Acc 7.5\nTest: [3/4] Acc 8.5\n * Acc 2.5\n",
            "global Acc 1:1.5; test Acc 1:2.5");
        row("the size of a pass", "Epoch [1][5/9] loss: 2.5\nEpoch(val) [1][500] mAP: 0.5\n",
            "eval mAP 5:0.5; global loss 5:2.5");
        row("progress that is named",
            "step 100 loss 2.5\nval step 1 acc 0.1\nval step 2 acc 0.2\nstep 200 loss 1.5\nval step 1 acc 0.3\n",
            "global loss 100:2.5 200:1.5");
        row("evaluation at its own step", "step 0 val_loss 9.5\nstep 9 loss 2.5\nstep 10 val_loss 3.5\n",
            "eval val_loss 0:9.5 10:3.5; train loss 9:2.5");
        row("a new best is quoted", "Epoch 1 loss 2.5\nNew best model at epoch 1 with loss 2.4\n", "global loss 1:2.5");
        row("a best epoch is still an epoch", "Epoch 1: loss=2.5\n[NEW BEST] Epoch 2: loss=1.5\nEpoch 3: loss=2.0\n",
            "global loss 1:2.5 2:1.5 3:2");
        row("no counter at all", "loss: 5.5\nloss: 4.5\nloss: 3.5\nloss: 3.5\nloss: 1.5\n",
            "global loss 0:5.5 1:4.5 2:3.5 3:3.5 4:1.5");
        row("sample text", "step 50 loss 2.5\nStep 1: add the numbers\nval acc: 0.5\n",
            "eval val acc 50:0.5; global loss 50:2.5");
        row("under a plain record",
            "batch i:1, length:28\nloss:2.5\nbatch i:2, length:39\nloss:1.5\nbatch i:3, length:12\n",
            "global length 1:28 2:39 3:12; global loss 1:2.5 2:1.5");
        row("a mode after a logger's level",
            "2024-03-05 09:00:00,000 INFO step:10 loss: 2.5\n2024-03-05 09:00:01,000 INFO Validation: loss: 1.5\n",
            "eval loss 10:1.5; train loss 10:2.5");
        row("a setting named like a counter", "val_iter=10\nlog_every=5 iter=10\nEpoch 0 loss=2.5\nEpoch 1 loss=1.5\n",
            "global loss 0:2.5 1:1.5");
        row("a second training after a test",
            "Epoch: [0] [0/50] loss: 2.5 lr: 0.1\nTest: [1/4] loss: 9.5\nEpoch: [1] [0/20] lr: 0.2 loss: 1.5\n",
            "global loss 0:2.5 50:1.5; global lr 0:0.1 50:0.2");
        row("the end of a sentence", "step 10 loss: 2.5\nAccuracy of the network on the 10000 test images: 55 %\n",
            "global loss 10:2.5; test Accuracy of the network on the test images 10:55");
        row("a report's table", "step 10 loss: 2.5\n  accuracy     0.63     512\ntest accuracy = 0.626\n",
            "global loss 10:2.5; test test accuracy 10:0.626");
        row("settings at each resume",
            "step 1 loss: 2.5\n  FOCAL_LOSS_GAMMA: 2.0\nstep 2 loss: 1.5\n  FOCAL_LOSS_GAMMA: 2.0\n",
            "global loss 1:2.5 2:1.5");
        row("training after a word of evaluation",
            "[1/2] train loss: 2.5\n[2/2] train loss: 1.5\nValidation\n[1/9] train loss: 3.5\n",
            "train train loss 1:2.5 2:1.5 1:3.5");
        row("a lone fraction",
            "[1/9]\ntime: 5.5\n[2/9]\ntime: 4.5\n[3/9]\ntime: 3.5\n[4/9]\ntime: 2.5\n[5/9]\ntime: 1.5\n",
            "global time 1:5.5 2:4.5 3:3.5 4:2.5 5:1.5");
        row("a lone count",
            "batch = 1\nCorrect = 0.1\nbatch = 2\nCorrect = 0.2\nbatch = 3\nCorrect = 0.3\nbatch = 4\nCorrect = "
            "0.4\nbatch = 5\nCorrect = 0.5\n",
            "global Correct 1:0.1 2:0.2 3:0.3 4:0.4 5:0.5");
        row("a print beside TensorFlow's warnings",
            "WARNING:tensorflow:old in 2 ways\nstep 10 loss = 2.5\nAccuracy on Test-Set: 0.5\nother acc: 0.25\n"
            "step 20 loss = 1.5\nother acc: 0.75\n",
            "global other acc 10:0.25 20:0.75; test Accuracy on Test-Set 10:0.5; train loss 10:2.5 20:1.5");
        row("a bar of rules",
            "  Epoch  box_loss\n  1/9  2.5: 40% ━━━━╸─────── 2/5 1.5it/s 4s\r  1/9  1.5: 100% ━━━━━━━━━━━━ 5/5 1.5it/s "
            "9s\n",
            "global box_loss 1:1.5");
        row("two loggers", "INFO:a:Epoch 1 loss: 2.5\nEpoch 1 loss: 2.5\nINFO:a:Epoch 2 loss: 1.5\nEpoch 2 loss: 1.5\n",
            "global loss 1:2.5 2:1.5");
        row("equal values in one epoch", "Epoch 1 loss: 2.5\nEpoch 1 loss: 0.5\nEpoch 1 loss: 0.5\nEpoch 1 loss: 2.5\n",
            "global loss 1:2.5 1:0.5 1:0.5 1:2.5");
        row("a mode at the end", "epoch 1 loss 2.5 acc 0.5 (train)\nepoch 1 loss 3.5 acc 0.25 on the validation set\n",
            "eval acc 1:0.25; eval loss 1:3.5; train acc 1:0.5; train loss 1:2.5");
        row("a mode as the last field", "Epoch: 1 Loss: 2.5 Mode: train\nEpoch: 1 Loss: 3.5 Mode: val\n",
            "eval Loss 1:3.5; train Loss 1:2.5");
        row("a mode after each value", "Epoch 1 | Loss: 2.5 (train), 3.5 (valid)\n",
            "eval Loss 1:3.5; train Loss 1:2.5");
        row("a mode in square brackets", "Epoch 1 loss[train]=2.5 loss[val]=3.5\n",
            "eval loss[val] 1:3.5; train loss[train] 1:2.5");
        row("held out", "Epoch 1: train loss 2.5, held-out loss 3.5\n",
            "eval held-out loss 1:3.5; train train loss 1:2.5");
        row("modes run into their scores", "Epoch: 1, valf1: 0.5, testloss_1: 2.5\n",
            "eval valf1 1:0.5; test testloss_1 1:2.5");
        row("a mode in small letters, where a logger's name could be",
            "2024-03-05 10:00:07 - INFO - step=5 loss=2.5\n2024-03-05 10:00:08 - INFO - [eval] step=5 loss=3.5\n",
            "eval loss 5:3.5; train loss 5:2.5");
    }
    void modesAndLinesWithoutACounter() { compareRow(); }

    void recordsThatAreNoLines_data() {
        addColumns();
        row("a box", "----\n| time/  |  |\n|    total_timesteps | 64 |\n| train/ |  |\n|    loss | 0.5 |\n----\n",
            "train train/loss 64:0.5");
        row("a grid",
            "+--+--+\n| step | 4 |\n+--+--+\n| loss | 0.5 |\n+--+--+\n+--+--+\n| step | 8 |\n+--+--+\n| loss | 0.25 "
            "|\n+--+--+\n",
            "global loss 4:0.5 8:0.25");
        row("columns between bars", "| Epoch | Val Loss | Time |\n+---+\n| 1/9 | 0.5 | 00:12 |\n",
            "eval Val Loss 1:0.5");
        row("finished bars",
            "Epoch 1:  50%|# | 1/2 [00:01<00:01, 1it/s, loss=9]\rEpoch 1: 100%|##| 2/2 [00:01<00:00, 1it/s, loss=3]\r"
            "Epoch 1: 100%|##| 2/2 [00:01<00:00, 1it/s, loss=2.5]\nEpoch 2:  50%|# | 1/2 [00:01<00:01, 1it/s, loss=2]",
            "global loss 1:2.5");
        row("Keras frames that ran together",
            "Epoch 1/1\n8/8 ━━━━━━━━━━━━━━━━━━━━ 0s 6ms/step - acc: 0.25 - loss: 0.758/8 ━━━━━━━━━━━━━━━━━━━━ 1s "
            "8ms/step - acc: 0.5 - loss: 0.5\n",
            "global acc 1:0.5; global loss 1:0.5");
        row("bars beside lines", "Epoch 1: 100%|##| 2/2 [00:01<00:00, 1it/s, loss=3]\nEpoch 1 acc: 0.5\n",
            "global acc 1:0.5");
        row("YOLO",
            "  Epoch  GPU_mem  box_loss\n  1/9  3.5G  1.5: 100%|##| 8/8 [00:01<00:00, 1it/s]\n"
            "  Class  Images  Box(P  mAP50): 100%|##| 2/2 [00:01<00:00, 1it/s]\n  all  128  0.5  0.25\n",
            "eval Images 1:128; eval P 1:0.5; eval mAP50 1:0.25; global GPU_mem 1:3.5; global box_loss 1:1.5");
        row("YOLO checks its best weights",
            "  Epoch  box_loss\n  1/9  1.5: 100%|##| 8/8 [00:01<00:00, 1it/s]\n"
            "  Class  Images  mAP50\n  all  128  0.25\nValidating best.pt...\n  Class  Images  mAP50\n  all  128  "
            "0.5\n",
            "eval Images 1:128; eval mAP50 1:0.25; global box_loss 1:1.5");
        row("Keras in plain letters",
            "Epoch 1/2\n1/2 ========== 1s 1s/step - loss: 3.5\n2/2 ========== 2s 1s/step - loss: 2.5W0000 careful\n",
            "global loss 1:2.5");
        row("tensors under a header", "epoch\tloss\n1\ttensor(2.5, device='cuda:0')\n2\ttensor(1.5)\n",
            "global loss 1:2.5 2:1.5");
        row("Lightning's version number", "Epoch 0: 100%|##| 6/6 [00:22<00:00, 0.27it/s, v_num=3, loss=0.5]\n",
            "global loss 0:0.5");
        row("boxes with a rounded step and a date",
            "---\n| loss | 2.5 |\n| at | 06-12 00:54 |\n| lr | 0.5 |\n| step | 5e+04 |\n---\n"
            "---\n| loss | 1.5 |\n| at | 06-12 00:55 |\n| lr | 0.5 |\n| step | 5e+04 |\n---\n",
            "global loss 50000:2.5 50000:1.5; global lr 50000:0.5 50000:0.5");
        row("episodes under a header", "Episode  Step  MeanLoss\n0  386  2.5\n20  900  1.5\n",
            "global MeanLoss 386:2.5 900:1.5");
        row("COCO", "step 5 loss 2.5\n Average Precision  (AP) @[ IoU=0.50 | area= all | maxDets=100 ] = 0.25\n",
            "eval AP@[IoU=0.50|area=all|maxDets=100] 5:0.25; global loss 5:2.5");
    }
    void recordsThatAreNoLines() { compareRow(); }

    void otherTextGivesNothing_data() {
        addColumns();
        row("Docker", "Step 5/7 : ENV WORKERS=4\nStep 6/7 : ENV RATIO=0.5\nStep 7/7 : EXPOSE 8080\n", "");
        row("a build",
            "[1/3] Building a.o with level 2\n[2/3] Building a.o with level 2\n[3/3] Building a.o with level 2\n", "");
        row("settings", "epoch: 30\nlr: 0.1\nstep: 10\nval_ratio: 0.2\nTrain samples: 500\n", "");
        row("the weights of losses", "epoch: 1\ntrain_loss_weight: 0.5\n", "");
        row("a box of settings", "----\n| step | 10 |\n| lr | 0.1 |\n----\n", "");
        row("rows of data", "1 setosa 5.1\n2 setosa 4.9\n3 setosa 4.7\n4 setosa 4.6\n", "");
        row("a model",
            "(bn): BatchNorm2d(32, eps=0.001, momentum=0.03)\n(bn): BatchNorm2d(64, eps=0.001, momentum=0.03)\n", "");
        row("a cost in seconds",
            "Load cost 1.5 seconds\nLoad cost 2.5 seconds\nLoad cost 1.25 seconds\nLoad cost 3.5 seconds\nLoad cost "
            "0.5 seconds\n",
            "");
        row("a loss under each list of settings",
            "Epochs: 9\nloss: 1.5\nEpochs: 8\nloss: 2.5\nEpochs: 9\nloss: 0.5\nEpochs: 7\nloss: 3.5\nEpochs: 9\nloss: "
            "4.5\n",
            "");
        row("no rise", "7: load=0.5\n3: load=0.7\n9: load=0.2\n1: load=0.4\n0: load=0.1\n", "");
    }
    void otherTextGivesNothing() { compareRow(); }

    void aSecondAttemptKeepsValuesThatTheFirstHadToo() {
        const std::string first = "step 1 loss=2.5 lr=0.5\nstep 2 loss=1.5 lr=0.25\n";
        QCOMPARE(Loaded("train.log", first + "step 1 loss=3.5 lr=0.5\nstep 2 loss=1.5 lr=0.25\n").scalars().join("; "),
                 "global loss 1:2.5 2:1.5 1:3.5 2:1.5; global lr 1:0.5 2:0.25 1:0.5 2:0.25");
        QCOMPARE(
            Loaded("train.log", first + "step 3 loss=1.0 lr=0.25\nstep 2 loss=1.25 lr=0.25\n").scalars().join("; "),
            "global loss 1:2.5 2:1.5 3:1 2:1.25; global lr 1:0.5 2:0.25 3:0.25 2:0.25");
        QCOMPARE(Loaded("train.log", first + first).scalars().join("; "),
                 "global loss 1:2.5 2:1.5; global lr 1:0.5 2:0.25");
    }

    void aPrefixChangesNothing_data() {
        QTest::addColumn<QString>("prefix");
        for (const char* prefix :
             {"12.5s 45 ", "12.5s\t45\t", "Mar 05 10:00:07 host python[4711]: ", "trainer-1  | ",
              "[I 240305 10:00:07 train:88] ", "05-Mar-24 10:00:07 - ", "March 05, 2024 10:00:07 | ",
              "20240305 10:00:07 INFO ", "[Rank 0] ", "I20240305 10:00:07 123 a helpers.py:102] ",
              "[03/05 10:00:07 d2.trainer]: ", "[INFO] ", "[10:00:07.123456] ", "[resnet18] "})
            QTest::newRow(prefix) << prefix;
    }
    void aPrefixChangesNothing() {
        QFETCH(const QString, prefix);
        const QString log(
            "%1[1/2][20/40] loss: 4.5\n%1[1/2][40/40] loss: 3.5\n%1Test:\n%1acc: 0.25\n"
            "%1[2/2][20/40] loss: 2.5\n%1Test:\n%1acc: 0.5\n");
        QCOMPARE(Loaded("train.log", log.arg(prefix).toStdString()).scalars().join("; "),
                 "global loss 20:4.5 40:3.5 60:2.5; test acc 40:0.25 60:0.5");
    }

    void namesakes_data() {
        addColumns();
        row("an epoch's mean",
            "Epoch 1 step 1 loss: 4.5\nEpoch 1 step 2 loss: 3.5\nEpoch 1 loss: 4.0\nEpoch 2 step 3 loss: 2.5\nEpoch 2 "
            "loss: 2.25\n",
            "global loss (epoch) 2:4 3:2.25; global loss 1:4.5 2:3.5 3:2.5");
        row("an evaluation at steps and at epochs",
            "Epoch 1 step 1 val_loss: 4.5\nEpoch 1 step 2 val_loss: 3.5\nEpoch 1 step 3 x=1\nEpoch 1 val_loss: 3.25\n",
            "eval val_loss 1:4.5 2:3.5 3:3.25; global x 3:1");
        row("an epoch's mean that names its mode",
            "Epoch 1 step 1 loss: 4.5\nEpoch 1 step 2 loss: 3.5\nTrain: loss: 4.0\nVal: loss: 5.0\n"
            "Epoch 2 step 3 loss: 2.5\nTrain: loss: 2.25\nVal: loss: 3.0\n",
            "eval loss 2:5 3:3; global loss 1:4.5 2:3.5 3:2.5; train loss 2:4 3:2.25");
        row("an evaluation once training is over",
            "Epoch 1\nloss: 3.5 | val acc: 0.25\nEpoch 2\nloss: 2.5 | val acc: 0.75\nEpoch 3\nloss: 1.5 | val acc: "
            "0.5\nval acc: 0.75\n",
            "eval val acc (2) 3:0.75; eval val acc 1:0.25 2:0.75 3:0.5; global loss 1:3.5 2:2.5 3:1.5");
        row("a line for each data set", "Epoch 1 | Dataset 0 | acc 0.5\nEpoch 1 | Dataset 1 | acc 0.25\n",
            "global acc (Dataset 0) 1:0.5; global acc (Dataset 1) 1:0.25");
        row("under a title of the best",
            "Epoch 1:\nval loss: 3.5\nEpoch 2:\nval loss: 1.5\nEpoch 3:\nval loss: 2.5\nBest model:\n  Epoch: 2\n  val "
            "loss: 1.5\n",
            "eval val loss 1:3.5 2:1.5 3:2.5");
        row("the least so far", "Epoch 1 val loss: 1.5\nEpoch 2 val loss: 2.5\nMin val loss: 1.5 (epoch 1)\n",
            "eval val loss 1:1.5 2:2.5");
        row("a confusion matrix", "Epoch 1\n[[45 5]\n [ 7 46]]\nloss: 2.5\nEpoch 2\n[[45 5]\n [ 9 46]]\nloss: 1.5\n",
            "global loss 1:2.5 2:1.5");
        row("titles", "Epoch 1\nCat: f1=0.5\nDog: f1=0.25\nEpoch 2\nCat: f1=0.75\nDog: f1=0.5\n",
            "global f1 (Cat) 1:0.5 2:0.75; global f1 (Dog) 1:0.25 2:0.5");
        row("a title beside none", "Epoch 1 acc=0.5\n[EMA] Epoch 1 acc=0.25\nEpoch 2 acc=0.75\n[EMA] Epoch 2 acc=0.5\n",
            "global acc (EMA) 1:0.25 2:0.5; global acc 1:0.5 2:0.75");
        row("two kinds of line with no title",
            "step 0 loss=2.5 lr=0.5\nstep 0 loss=3.5\nstep 1 loss=1.5 lr=0.5\nstep 1 loss=2.25\n",
            "global loss (2) 0:3.5 1:2.25; global loss 0:2.5 1:1.5; global lr 0:0.5 1:0.5");
        row("the closing line of a pass that nothing announced",
            "Epoch 0: [5/5] Prec@1 20.5\n * Prec@1 30.5\nEpoch 1: [5/5] Prec@1 40.5\n * Prec@1 50.5\n",
            "eval Prec@1 5:30.5 10:50.5; train Prec@1 5:20.5 10:40.5");
        row("modes in the past tense", "Epoch 1 trained with loss: 2.5\nEpoch 1 evaluated with loss: 3.5\n",
            "eval loss 1:3.5; train loss 1:2.5");
        row("a tag on some lines", "Epoch 1 acc=0.5\n[NEW] Epoch 2 acc=0.75\nEpoch 3 acc=0.25\n",
            "global acc 1:0.5 2:0.75 3:0.25");
        row("a setting in the key", "Epoch 1 recall (k=5): 0.5\nEpoch 1 recall (k=9): 0.75\n",
            "global recall (k=5) 1:0.5; global recall (k=9) 1:0.75");
        row("numbered keys",
            "step 1 Stage 0 = 3.5(3.5)\tStage 1 = 2.5(2.5)\nstep 2 Stage 0 = 1.5(2.5)\tStage 1 = 0.5(1.5)\n",
            "global Stage 0 1:3.5 2:1.5; global Stage 1 1:2.5 2:0.5");
        row("a number for each class",
            "Epoch 1\nmIoU: 2.5\nIoU: 1.5 2.5 3.5 0.5\nEpoch 2\nmIoU: 3.5\nIoU: 2.5 3.5 4.5 0.5\n",
            "global mIoU 1:2.5 2:3.5");
        row("a mode in the last word", "Epoch 1 avg. test_loss 2.5\nEpoch 2 avg. test_loss 1.5\n",
            "test avg. test_loss 1:2.5 2:1.5");
        row("a pass in the shape of training",
            "Epoch 1/2\nstep 2/4 - loss: 5.5\nstep 4/4 - loss: 4.5\nEval begin...\nstep 1/2 - loss: 9.5\nstep 2/2 - "
            "loss: 3.5\n"
            "Epoch 2/2\nstep 2/4 - loss: 2.5\nstep 4/4 - loss: 1.5\nEval begin...\nstep 1/2 - loss: 9.5\nstep 2/2 - "
            "loss: 0.5\n",
            "eval loss 4:3.5 8:0.5; train loss 2:5.5 4:4.5 6:2.5 8:1.5");
        row("a field in brackets", "step 1 (eps=0.5): loss 2.5\nstep 2 (eps=0.25): loss 1.5\n",
            "global eps 1:0.5 2:0.25; global loss 1:2.5 2:1.5");
        row("a field with no value yet",
            "least:None, loss:5.5\nleast:5.5, loss:4.5\nleast:5.5, loss:3.5\nleast:5.5, loss:2.5\nleast:5.5, "
            "loss:1.5\n",
            "global loss 0:5.5 1:4.5 2:3.5 3:2.5 4:1.5");
    }
    void namesakes() { compareRow(); }

    void slipsOfTheWriter_data() {
        addColumns();
        row("no line ends", "epoch: 1, loss: 2.5epoch: 2, loss: 1e-1epoch: 3, loss: 0.5\n",
            "global loss 1:2.5 2:0.1 3:0.5");
        row("a counter that is only quoted", "Epoch 3 loss: 2.5, best at Epoch 2\n", "global loss 3:2.5");
        row("no line ends, and a bare counter", "[1] loss: 2.5 [2] loss: 1.5 [3] loss: 0.5\n",
            "global loss 1:2.5 2:1.5 3:0.5");
        row("a tag of saving", "[1] loss: 2.5 >>> saved\n[2] loss: 1.5 >>> saved\n", "global loss 1:2.5 2:1.5");
        row("commas throughout", "iteration,5,loss,2.5\niteration,9,loss,1.5\n", "global loss 5:2.5 9:1.5");
        row("ids that happen to rise",
            "[354] a:0.5 b:1\n[357] a:0.5 b:1\n[519] a:0.5 b:1\nEpoch 1 loss: 2.5\nEpoch 2 loss: 1.5\n",
            "global loss 1:2.5 2:1.5");
        row("a bar that names no epoch",
            "Epoch 4: 100%|##| 3/3 [00:04<00:00, 7.2it/s, loss=2.5]\nTest: 100%|##| 2/2 [00:04<00:00, 7.2it/s, "
            "acc=0.5]\n",
            "global loss 4:2.5; test acc 4:0.5");
        row("a whole tensor", "Epoch 1\nloss tensor(2.5)\nEpoch 2\nloss tensor(3.)\nEpoch 3\nloss tensor(1.5)\n",
            "global loss 1:2.5 2:3 3:1.5");
        row("a header over fields", "epoch, loss\nepoch, loss\nepoch: 1, loss: 2.5\nepoch: 2, loss: 1.5\n",
            "global loss 1:2.5 2:1.5");
        row("Chinese keys",
            "Epoch 1\n训练损失: 2.5\n验证损失: 3.5\n保存最佳模型，验证损失: 3.25\nEpoch 2\n训练损失: 1.5\n验证损失: "
            "3.0\n",
            "eval 验证损失 1:3.5 2:3; train 训练损失 1:2.5 2:1.5");
    }
    void slipsOfTheWriter() { compareRow(); }
};

TRIALVIEW_SUITE(AnyLogTest);
#include "any_log_test.moc"
