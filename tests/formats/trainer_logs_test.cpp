#include "tests/formats/log_rows.h"

using namespace trialview::testing;

/// Habits of widely used trainers and tutorials. Each row imitates one.
class TrainerLogsTest : public QObject {
    Q_OBJECT

private slots:
    void countersAfterTheirResults_data() {
        addColumns();
        row("a sorted block",
            "** Eval **\n  acc = 0.25\n  global_step = 10\n  loss = 2.5\n** Eval **\n  acc = 0.5\n  global_step = 20\n "
            " loss = 1.5\n",
            "eval acc 10:0.25 20:0.5; eval loss 10:2.5 20:1.5");
        row("blocks with nothing between them", "  loss: 2.5\n  step: 10\n  loss: 1.5\n  step: 20\n",
            "global loss 10:2.5 20:1.5");
        row("indented JSON", "start\n{\n  \"loss\": 2.5,\n  \"step\": 10\n}\n{\n  \"loss\": 1.5,\n  \"step\": 20\n}\n",
            "global loss 10:2.5 20:1.5");
        row("between rules",
            "-----  ---\nloss   2.5\nEpoch  1\n-----  ---\n-----  ---\nloss   1.5\nEpoch  2\n-----  ---\n",
            "global loss 1:2.5 2:1.5");
        row("the end of an epoch", "Train loss: 2.5\nEpoch 1 completed\nTrain loss: 1.5\nEpoch 2 completed\n",
            "train Train loss 1:2.5 2:1.5");
        row("an evaluation before the first heading",
            "  val loss: 3.5\n\n  Epoch: 1\n  val loss: 2.5\n\n  Epoch: 2\n  val loss: 1.5\n",
            "eval val loss 1:2.5 2:1.5");
    }
    void countersAfterTheirResults() { compareRow(); }

    void theFirstRecord_data() {
        addColumns();
        row("under a heading with a time",
            "Epoch 1 of 9 took 3.5s\n  val loss: 2.5\nEpoch 2 of 9 took 3.25s\n  val loss: 1.5\nEpoch 3 of 9 took "
            "3.75s\n  val loss: 0.5\n",
            "eval val loss 1:2.5 2:1.5 3:0.5; global took 1:3.5 2:3.25 3:3.75");
        row("under a step within an epoch", "[step=10/90,epoch=0]\n loss=2.5\n[step=20/90,epoch=0]\n loss=1.5\n",
            "global loss 10:2.5 20:1.5");
        row("in a box without a score",
            "------\n| len | 5 |\n| step | 8 |\n------\n------\n| len | 7 |\n| step | 16 |\n------\n",
            "global len 8:5 16:7");
        row("under a heading that starts its epoch",
            "start epoch: 7\nStart epoch 1:\nloss: 2.5\nStart epoch 2:\nloss: 1.5\n", "global loss 1:2.5 2:1.5");
        row("equal to the second by chance",
            "Epoch 1\nacc: 0.5\nacc: 0.5\nacc: 0.25\nacc: 0.75\nacc: 0.125\nacc: 0.375\nacc: 0.375\n",
            "global acc 1:0.5 1:0.5 1:0.25 1:0.75 1:0.125 1:0.375 1:0.375");
        row("printed twice like all the others",
            "Epoch 1\nacc: 0.5\nacc: 0.5\nacc: 0.25\nacc: 0.25\nacc: 0.75\nacc: 0.75\nacc: 0.125\nacc: 0.125\n",
            "global acc 1:0.5 1:0.25 1:0.75 1:0.125");
    }
    void theFirstRecord() { compareRow(); }

    void numbersInPhrases_data() {
        addColumns();
        row("what a mean is over",
            "Epoch 1\nMean test loss of 796 batches: 2.5.\nEpoch 2\nMean test loss of 796 batches: 1.5.\n",
            "test Mean test loss 1:2.5 2:1.5");
        row("after so many epochs", "Loss after 5 epochs: 2.5\nLoss after 10 epochs: 1.5\n",
            "global Loss 5:2.5 10:1.5");
        row("after so many steps",
            "After 100 training steps, test acc is 0.25\nAfter 200 training steps, test acc is 0.5\n",
            "test test acc 100:0.25 200:0.5");
        row("any name at a step", "Score at iteration 10 is 2.5\nScore at iteration 20 is 1.5\n",
            "global Score 10:2.5 20:1.5");
        row("a counter between name and value",
            "Train loss 1 2.5\nTrain loss 2 1.5\nValidation loss 2: 3.5\nTrain loss 3 0.5\n",
            "eval Validation loss 2:3.5; train Train loss 1:2.5 2:1.5 3:0.5");
        row("nouns joined to their numbers",
            "[host] 2021-03-01 10:00:00,123 (trainer:66) INFO: 1epoch:train:1-40batch: loss=2.5\n[host] 2021-03-01 "
            "10:00:00,123 (trainer:66) INFO: 1epoch:train:41-80batch: loss=1.5\n[host] 2021-03-01 10:00:00,123 "
            "(trainer:66) INFO: 2epoch:train:1-40batch: loss=0.5\n",
            "train loss 40:2.5 80:1.5 120:0.5");
        row("names and values in pairs", "Epoch 1 train/val loss: 2.5/3.5\n",
            "eval val loss 1:3.5; train train loss 1:2.5");
        row("days to go", "iter 5, eta: 1 day, 2:03:04, time=7 minutes and 3.5 seconds, loss: 2.5\n",
            "global loss 5:2.5");
        row("a shape", "step 1 y=(90,) loss=2.5\n", "global loss 1:2.5");
        row("whole numbers in a heading",
            "Updates 10, FPS 91\n last 10 episodes: reward 1.5\nUpdates 20, FPS 92\n last 10 episodes: reward "
            "2.5\nUpdates 30, FPS 93\n last 10 episodes: reward 3.5\nUpdates 40, FPS 94\n last 10 episodes: reward "
            "4.5\nUpdates 50, FPS 95\n last 10 episodes: reward 5.5\n",
            "global reward 10:1.5 20:2.5 30:3.5 40:4.5 50:5.5");
        row("pairs in brackets", "step 1 IoU(text/kernel): 0.5/0.25\n",
            "global IoU(kernel) 1:0.25; global IoU(text) 1:0.5");
        row("three names and their list", "step 1 P/R/F1: 0.5, 0.25, 0.75\n",
            "global F1 1:0.75; global P 1:0.5; global R 1:0.25");
        row("a list under one name", "step 1 loss: 2.5 scores: 0.5, 0.25, 0.75\n", "global loss 1:2.5");
        row("the best in an aside", "In epoch 5, val acc: 0.5 (best 0.75), test acc: 0.25 (best 0.5)\n",
            "eval val acc 5:0.5; test test acc 5:0.25");
        row("a share between two counters",
            "Train: 1/80 (1%) [49/100 (49%)] Loss: 2.5\nTrain: 1/80 (1%) [99/100 (99%)] Loss: 2.25\nTrain: 2/80 (2%) "
            "[49/100 (49%)] Loss: 1.5\n",
            "train Loss 49:2.5 99:2.25 149:1.5");
        row("an epoch and a batch in a heading",
            "[TRAIN] Epoch 6 | batch 10/90 | 2.5s/batch\nloss: 1.5\n[TRAIN] Epoch 6 | batch 20/90 | 2.5s/batch\nloss: "
            "2.5\n[TRAIN] Epoch 6 | batch 30/90 | 2.5s/batch\nloss: 3.5\n[TRAIN] Epoch 6 | batch 40/90 | "
            "2.5s/batch\nloss: 4.5\n[TRAIN] Epoch 6 | batch 50/90 | 2.5s/batch\nloss: 5.5\n",
            "global loss 10:1.5 20:2.5 30:3.5 40:4.5 50:5.5");
        row("an outer count called an iteration",
            "Iter: [0][0/90] Loss 3.5\nIter: [0][50/90] Loss 2.5\nIter: [1][0/90] Loss 1.5\n",
            "global Loss 0:3.5 50:2.5 90:1.5");
        row("an array that begins with a whole number", "Epoch 1 loss: 2.5 rates: [0.   0.25 1.  ]\n",
            "global loss 1:2.5");
        row("a window",
            "Episode 1 Mean reward (last 100): 2.5, Avg score (10): 1.5\nEpisode 2 Mean reward (last 100): 3.5, Avg "
            "score (10): 0.5\n",
            "global Avg score (10) 1:1.5 2:0.5; global Mean reward (last 100) 1:2.5 2:3.5");
        row("a counter in the name's bracket", "Loss (epoch 1): 2.5\nLoss (epoch 2): 1.5\n", "global Loss 1:2.5 2:1.5");
        row("a mean with its spread",
            "Eval step=10, reward=2.5 +/- 1.0\nEpisode length: 7.5 +/- 1.0\nEval step=20, reward=3.5 +/- 1.0\nEpisode "
            "length: 8.5 +/- 1.0\n",
            "eval reward 10:2.5 20:3.5; global Episode length 10:7.5 20:8.5");
    }
    void numbersInPhrases() { compareRow(); }

    void waysToPrint_data() {
        addColumns();
        row("a kind in angle brackets", "#quality_metric: host=algo-1, epoch=0, train mse <loss>=2.5\n",
            "train train mse 0:2.5");
        row("an ordered dict", "Epoch 1 OrderedDict([('loss', 2.5), ('top1', 0.5)])\n",
            "global loss 1:2.5; global top1 1:0.5");
        row("a tuple", "('Epoch:', '0001', 'cost=', '2.5')\n", "global cost 1:2.5");
        row("Fortran's exponent", "iter 1 loss= 2.50000D-01\n", "global loss 1:0.25");
        row("Julia's exponent", "epoch 1 loss = 2.5f-1, acc = 0.5f0\n", "global acc 1:0.5; global loss 1:0.25");
        row("a place in the code", "2022-01-01 10:00:01 | INFO | yolo.trainer:261 - iter: 10, loss: 2.5\n",
            "global loss 10:2.5");
        row("a date in words",
            "Mon 01 Jan 2024 10:00:01 INFO epoch 1 loss: 2.5\nMon 01 Jan 2024 10:00:02 INFO valid result:\nhit@10 : "
            "0.5\n",
            "eval hit@10 1:0.5; global loss 1:2.5");
        row("a rank in brackets", "(0/4) Epoch 1, batch 50, lr=0.5 acc=0.25\n(0/4) Epoch 1, validation: loss=1.5\n",
            "eval loss 50:1.5; global acc 50:0.25; global lr 50:0.5");
        row("Spanish", "Época 1/9 - Pérdida: 2.5\nÉpoca 2/9 - Pérdida: 1.5\n", "global Pérdida 1:2.5 2:1.5");
        row("Russian", "Эпоха 1/9\nПотери: 2.5\nЭпоха 2/9\nПотери: 1.5\n", "global Потери 1:2.5 2:1.5");
        row("no line ends, after a mode", "train: 1 @ loss: 2.5 train: 2 @ loss: 1.5 train: 3 @ loss: 0.5\n",
            "train loss 1:2.5 2:1.5 3:0.5");
        row("a value joined to its name", "EPOCH[1/9] loss2.5\n", "global loss 1:2.5");
        row("counters as text in a dict", "{'loss': 2.5, 'epoch': 0.1, 'global_step/max_steps': '5/500'}\n",
            "global loss 5:2.5");
        row("a kind of record in a dict",
            "json_stats: {\"_type\": \"val_epoch\", \"epoch\": \"3/100\", \"top1_err\": 2.5}\n", "eval top1_err 3:2.5");
        row("a script and a process in the brackets",
            "[2023-01-01 10:00:01,123 INFO misc.py line 119 4711] step 1 loss: 2.5\n", "global loss 1:2.5");
        row("a clock of twelve hours", "Epoch 1\n01/01 10:00:01 AM loss 2.5\nEpoch 2\n01/01 11:00:01 AM loss 1.5\n",
            "global loss 1:2.5 2:1.5");
        row("numbers in braces", "epoch: {1/9}, step: {1/2}, loss : {2.5}\n", "global loss 1:2.5");
        row("a dict with numbers for keys", "Epoch 1 loss: 2.5, IoU: {0.9: 0.25, 0.8: 0.5}\n", "global loss 1:2.5");
        row("joined by hyphens", "Epoch1-train_step10-loss=2.5\nEpoch2-train_step20-loss=1.5\n",
            "train loss 10:2.5 20:1.5");
        row("joined by an underscore", "epoch_1 loss: 2.5 disc_loss0.5\nepoch_2 loss: 1.5 disc_loss0.25\n",
            "global disc_loss 1:0.5 2:0.25; global loss 1:2.5 2:1.5");
        row("joined by full stops", "epoch 1.loss:2.5\n", "global loss 1:2.5");
        row("an epoch before its word", "0-epoch (5/10): loss 2.5\n1-epoch (5/10): loss 1.5\n",
            "global loss 5:2.5 15:1.5");
        row("generations", "Gen 10, Fitness 2.5\nGen 20, Fitness 3.5\n", "global Fitness 10:2.5 20:3.5");
        row("a mode after a hyphen", "Epoch1-Dev loss: 2.5\nEpoch2-Dev loss: 1.5\n", "eval Dev loss 1:2.5 2:1.5");
    }
    void waysToPrint() { compareRow(); }

    void modesInNames_data() {
        addColumns();
        row("in the middle", "Epoch 1 avg_train_loss: 2.5 avg_val_loss: 3.5\n",
            "eval avg_val_loss 1:3.5; train avg_train_loss 1:2.5");
        row("run together", "Epoch 1 TrainLoss 2.5 valAcc 0.5 testloss 1.5 valueloss 4.5\n",
            "eval valAcc 1:0.5; global valueloss 1:4.5; test testloss 1:1.5; train TrainLoss 1:2.5");
        row("possessive", "[1]\ttraining's l2: 2.5\n[2]\ttraining's l2: 1.5\n[3]\ttraining's l2: 0.5\n",
            "train training's l2 1:2.5 2:1.5 3:0.5");
        row("cut short", "Epoch: 1 | Train Loss: 2.5 Vali Loss: 3.5\n", "eval Vali Loss 1:3.5; train Train Loss 1:2.5");
        row("Chinese, before the fields", "Epoch 1 loss: 4.5\n验证集 - RMSE: 2.5\n测试集 - RMSE: 3.5\n",
            "eval RMSE 1:2.5; global loss 1:4.5; test RMSE 1:3.5");
        row("a key after each of two marked ones", "[Epoch 0] Train-acc: 0.25, loss: 1.5 | Val-acc: 0.5, loss: 2.5\n",
            "eval Val-acc 0:0.5; eval loss 0:2.5; train Train-acc 0:0.25; train loss 0:1.5");
    }
    void modesInNames() { compareRow(); }

    void tables_data() {
        addColumns();
        row("modes above", "Epoch 1\n   Training | Validation\nloss | 2.5 | 3.5\nmem | 7.5 | N/A\n",
            "eval loss 1:3.5; train loss 1:2.5; train mem 1:7.5");
        row("modes at the side",
            "Epoch 1\n| split | loss | acc |\n|---|---|---|\n| train | 2.5 | 0.5 |\n| val | 3.5 | 0.25 |\nEpoch 2\n",
            "eval acc 1:0.25; eval loss 1:3.5; train acc 1:0.5; train loss 1:2.5");
        row("one row", "iter: 19 loss: 2.5\nEvaluation results:\n| AP | AP50 |\n|:-:|:-:|\n| 30.5 | 48.5 |\n",
            "eval AP 19:30.5; eval AP50 19:48.5; global loss 19:2.5");
        row("rows of classes", "iter: 19 loss: 2.5\n| AP | AP50 |\n| 30.5 | 48.5 |\n| 20.5 | 38.5 |\n",
            "global loss 19:2.5");
        row("a column of flags", "Start\n epoch  loss  cp  dur\n 1  2.5  +  0.5\n 2  3.5     0.25\n",
            "global dur 1:0.5 2:0.25; global loss 1:2.5 2:3.5");
        row("abridged counters", "Start\nE    #    LOSS NER  ENTS_F\n 0    0   2.5   0.25\n 3  200   1.5   0.5\n",
            "global ENTS_F 0:0.25 200:0.5; global LOSS NER 0:2.5 200:1.5");
        row("a classifier's results", "Start\nEpoch  loss\n1/2  2.5\nclasses  top1_acc  top5_acc\nall  0.25  0.5\n",
            "eval top1_acc 1:0.25; eval top5_acc 1:0.5; global loss 1:2.5");
    }
    void tables() { compareRow(); }

    void whatIsNoFurtherPoint_data() {
        addColumns();
        row("the best iteration",
            "[10]\tl2: 3.5\n[20]\tl2: 2.5\n[30]\tl2: 2.75\nEarly stopping, best iteration is:\n[23]\tl2: 2.25\n",
            "global l2 10:3.5 20:2.5 30:2.75");
        row("weights of losses at each start",
            "seed: 1\n  val_loss: 1.0\nEpoch 1 loss: 2.5\nEpoch 2 loss: 1.5\nseed: 1\n  val_loss: 1.0\nEpoch 3 loss: "
            "0.5\n",
            "global loss 1:2.5 2:1.5 3:0.5");
        row("a score that begins stuck", "val acc: 0.25\nEpoch 1\nval acc: 0.25\nEpoch 2\nval acc: 0.5\n",
            "eval val acc 1:0.25 2:0.5");
        row("a closing summary",
            "Epoch 1\nloss: 2.53\nEpoch 2\nloss: 1.53\nwandb: Run summary:\nwandb:  epoch 2\nwandb:   loss 1.5\n",
            "global loss 1:2.53 2:1.53");
        row("one line a fold",
            "Fold: 1 val loss: 1.5\nFold: 2 val loss: 2.5\nFold: 3 val loss: 3.5\nFold: 4 val loss: 4.5\nFold: 5 val "
            "loss: 5.5\nFold: 6 val loss: 6.5\nFold: 7 val loss: 7.5\n",
            "");
        row("steps beside episodes",
            "Episode 1: reward=2.5\nEpisode 2: reward=3.5\n  Step 7: reward=0.5\nEpisode 3: reward=4.5\n",
            "global reward (step) 7:0.5; global reward 1:2.5 2:3.5 3:4.5");
        row("an evaluation at training's other counter",
            "iter 8 step 1 loss: 2.5\niter 16 step 2 loss: 1.5\niter 16: val loss 3.5\n",
            "eval val loss 2:3.5; train loss 1:2.5 2:1.5");
        row("a field that several lines have",
            "step 1 loss: 2.5\npsnr: 30.5 top: 31.5\nssim: 0.5 top: 0.75\nstep 2 loss: 1.5\npsnr: 32.5 top: "
            "32.5\nssim: 0.25 top: 0.75\n",
            "global loss 1:2.5 2:1.5; global psnr 1:30.5 2:32.5; global ssim 1:0.5 2:0.25; global top (psnr) 1:31.5 "
            "2:32.5; global top (ssim) 1:0.75 2:0.75");
        row("a data frame's index", "1  dev  0.25\nAcc: 0.5\n1  dev  0.5\nAcc: 0.25\n1  dev  0.75\nAcc: 0.75\n", "");
        row("a list of settings at each start",
            "train_size:1\ngpu:1\nlr:0.1\nval_size:1\nEpoch 1\nloss: "
            "1.5\nlr:0.01\ntrain_size:2\ngpu:2\nlr:0.2\nval_size:2\nEpoch 2\nloss: "
            "2.5\nlr:0.02\ntrain_size:3\ngpu:3\nlr:0.3\nval_size:3\nEpoch 3\nloss: "
            "3.5\nlr:0.03\ntrain_size:4\ngpu:4\nlr:0.4\nval_size:4\nEpoch 4\nloss: 4.5\nlr:0.04\n",
            "global loss 1:1.5 2:2.5 3:3.5 4:4.5; global lr 1:0.01 2:0.02 3:0.03 4:0.04");
        row("the name of a checkpoint",
            "Epoch 0: 100%|##| 3/3 [00:04<00:00, 7.2it/s, loss=3.5]\nEpoch 0, global step 3: saving model to "
            "'out/epoch=0-step=3.ckpt' as top 1\nEpoch 1: 100%|##| 3/3 [00:04<00:00, 7.2it/s, loss=2.5]\nEpoch 1, "
            "global step 6: saving model to 'out/epoch=1-step=6.ckpt' as top 1\n",
            "global loss 0:3.5 1:2.5");
        row("the progress of an evaluation by iterations",
            "Iter(train) [10/90] loss: 2.5\nIter(val) [10/16] time: 0.5\nIter(val) [16/16] acc: 0.25\nIter(train) "
            "[20/90] loss: 1.5\nIter(val) [10/16] time: 0.75\nIter(val) [16/16] acc: 0.5\n",
            "eval acc 10:0.25 20:0.5; train loss 10:2.5 20:1.5");
        row("a configuration in Python",
            "lr = dict(\n    step=[8, 11])\nnms = dict(\n    min_iou=0.3,\n    min_iou=0.5,\n    min_iou=0.7,\n    "
            "min_iou=0.9)\nEpoch 1 loss: 2.5\n",
            "global loss 1:2.5");
        row("a skipped evaluation", "Epoch 1 val_loss=2.5\nSkipping validation at epoch 2 (keeping val_loss=2.5)\n",
            "eval val_loss 1:2.5");
        row("a bar like Keras's without a loss", "iter 10 loss 2.5\n5/5 [======] - 1s 9ms/step - batch_cost: 0.5\n",
            "global loss 10:2.5");
        row("the last losses of several jobs",
            "Final loss: 1.5\nTest loss: 1.25\nFinal loss: 2.5\nTest loss: 2.25\nFinal loss: 3.5\nTest loss: "
            "3.25\nFinal loss: 4.5\nTest loss: 4.25\nFinal loss: 5.5\nTest loss: 5.25\nFinal loss: 6.5\nTest loss: "
            "6.25\n",
            "");
    }
    void whatIsNoFurtherPoint() { compareRow(); }

    void evaluationsThatLookLikeTraining_data() {
        addColumns();
        row("the same step again",
            "step 1, loss 2.5\nstep 2, loss 1.5\nEvaluation:\nstep 2, loss 3.5\nstep 3, loss 0.5\n",
            "eval loss 2:3.5; train loss 1:2.5 2:1.5 3:0.5");
        row("a shorter loop in the epoch",
            "Epoch: 1\n [=>.] Loss: 1.75 2/4\n [==>] Loss: 1.5 4/4\n [=>.] Loss: 9.5 1/2\n [==>] Loss: 1.25 "
            "2/2\nEpoch: 2\n [=>.] Loss: 2.75 2/4\n [==>] Loss: 2.5 4/4\n [=>.] Loss: 9.5 1/2\n [==>] Loss: 2.25 "
            "2/2\nEpoch: 3\n [=>.] Loss: 3.75 2/4\n [==>] Loss: 3.5 4/4\n [=>.] Loss: 9.5 1/2\n [==>] Loss: 3.25 "
            "2/2\nEpoch: 4\n [=>.] Loss: 4.75 2/4\n [==>] Loss: 4.5 4/4\n [=>.] Loss: 9.5 1/2\n [==>] Loss: 4.25 2/2\n",
            "eval Loss 4:1.25 8:2.25 12:3.25 16:4.25; train Loss 2:1.75 4:1.5 6:2.75 8:2.5 10:3.75 12:3.5 14:4.75 "
            "16:4.5");
        row("a new job with a shorter epoch",
            "Epoch 1 [2/9] loss: 3.5\nEpoch 1 [3/9] loss: 2.5\nEpoch 1 [2/4] loss: 1.5\n",
            "global loss 2:3.5 3:2.5 2:1.5");
        row("announced as done",
            "Train of epoch: 1 is done;\n loss: 1.5\nVal of epoch: 1 is done;\n loss: 1.25\nTrain of epoch: 2 is "
            "done;\n loss: 2.5\nVal of epoch: 2 is done;\n loss: 2.25\n",
            "eval loss 1:1.25 2:2.25; train loss 1:1.5 2:2.5");
        row("the same epoch again",
            "Training\nEpoch 1 loss 2.5\nValidation\nEpoch 1 loss 3.5\nTraining\nEpoch 2 loss 1.5\nValidation\nEpoch 2 "
            "loss 3.25\n",
            "eval loss 1:3.5 2:3.25; train loss 1:2.5 2:1.5");
        row("indented, with a count of its own",
            "step 500 loss 2.5\nEvaluation:\n\tstep 1: loss 9.5\n\tstep 2: loss 8.5\nval loss 3.5\nstep 600 loss "
            "1.5\nEvaluation:\n\tstep 1: loss 7.5\n\tstep 2: loss 6.5\nval loss 3.25\n",
            "eval val loss 500:3.5 600:3.25; train loss 500:2.5 600:1.5");
    }
    void evaluationsThatLookLikeTraining() { compareRow(); }

    void epochsOfBars_data() {
        addColumns();
        row("results under bars",
            "Val Loss: 9.5\nEpoch 1: 100%|##| 3/3 [00:04<00:00, 7.2it/s]\nVal Loss: 2.5\nEpoch 2: 100%|##| 3/3 "
            "[00:04<00:00, 7.2it/s]\nVal Loss: 1.5\n",
            "eval Val Loss 1:2.5 2:1.5");
        row("beside their postfix",
            "Epoch 1: 100%|##| 3/3 [00:04<00:00, 7.2it/s, loss=3.5]\nval acc: 0.25\nEpoch 2: 100%|##| 3/3 "
            "[00:04<00:00, 7.2it/s, loss=2.5]\nval acc: 0.5\n",
            "eval val acc 1:0.25 2:0.5; global loss 1:3.5 2:2.5");
        row("in place of their postfix",
            "Epoch 1: 100%|##| 3/3 [00:04<00:00, 7.2it/s, loss=3.5]\nloss: 3.75\nEpoch 2: 100%|##| 3/3 [00:04<00:00, "
            "7.2it/s, loss=2.5]\nloss: 2.75\n",
            "global loss 1:3.75 2:2.75");
        row("bars that were never drawn full",
            "Epoch 1:   0%|  | 0/3 [00:00<?, ?it/s]\nVal Loss: 1.5\nEpoch 2:   0%|  | 0/3 [00:00<?, ?it/s]\nVal Loss: "
            "2.5\n",
            "eval Val Loss 1:1.5 2:2.5");
        row("results that were buffered",
            "Epoch 1: 100%|##| 3/3 [00:04<00:00, 7.2it/s]\nEpoch 2: 100%|##| 3/3 [00:04<00:00, 7.2it/s]\nVal Loss: "
            "0.5\nVal Loss: 1.5\nVal Loss: 2.5\nVal Loss: 3.5\nVal Loss: 4.5\n",
            "eval Val Loss 0:0.5 1:1.5 2:2.5 3:3.5 4:4.5");
    }
    void epochsOfBars() { compareRow(); }

    void strayCounters_data() {
        addColumns();
        row("a lone step before the epochs",
            "Iter 0 loss 9.5\nEpoch 1 acc: 0.1\nEpoch 2 acc: 0.2\nEpoch 3 acc: 0.3\nEpoch 4 acc: 0.4\n",
            "global acc 1:0.1 2:0.2 3:0.3 4:0.4; global loss 0:9.5");
        row("steps that are printed seldom",
            "Iter 0 loss 9.5\nEpoch 1 acc: 0.1\nEpoch 2 acc: 0.2\nIter 90 loss 8.5\nEpoch 3 acc: 0.3\n",
            "global acc 0:0.1 0:0.2 90:0.3; global loss 0:9.5 90:8.5");
        row("a setting before the last step of each epoch",
            "from epoch: 0\nAccumulation step:1\nepoch: 1 step: 62, loss is 1.5\nepoch: 2 step: 62, loss is "
            "2.5\nepoch: 3 step: 62, loss is 3.5\n",
            "global loss 62:1.5 124:2.5 186:3.5");
        row("a job resumed at an epoch that is not in the log",
            "Epoch 0 [5/10] loss: 4.5\nEpoch 1 [5/10] loss: 3.5\nEpoch 7 [5/10] loss: 2.5\nEpoch 5 [5/10] loss: 1.5\n",
            "global loss 5:4.5 15:3.5 75:2.5 55:1.5");
        row("settings that read like a record",
            "trainer: amp=True, batch=16, epochs=2, iou=0.7\nEpoch  loss\n1/2  2.5\n2/2  1.5\n",
            "global loss 1:2.5 2:1.5");
        row("records with switches", "step=1 loss=2.5 amp=True seed=1\nstep=2 loss=1.5 amp=True seed=1\n",
            "global loss 1:2.5 2:1.5; global seed 1:1 2:1");
        row("a lone step before a table", "iter 16 acc=0.5\nEpoch  loss\n1  4.5\n2  3.5\n3  2.5\n4  1.5\n",
            "global acc 16:0.5; global loss 1:4.5 2:3.5 3:2.5 4:1.5");
        row("a loop that only takes time",
            "Extract: [0/12] Time 0.15\nExtract: [1/12] Time 0.25\nExtract: [2/12] Time 0.35\nExtract: [3/12] Time "
            "0.45\nExtract: [4/12] Time 0.55\nExtract: [5/12] Time 0.65\nExtract: [6/12] Time 0.75\nExtract: [7/12] "
            "Time 0.85\nExtract: [8/12] Time 0.95\nExtract: [9/12] Time 0.105\nExtract: [10/12] Time 0.115\nExtract: "
            "[11/12] Time 0.125\nEpoch: [0][5/10] Loss 2.5\nExtract: [3/12] Time 0.45\nExtract: [6/12] Time "
            "0.75\nExtract: [9/12] Time 0.105\nEpoch: [1][5/10] Loss 1.5\n",
            "global Loss 5:2.5 15:1.5");
        row("an evaluation before training",
            "Test iter: [0/512]\nEpoch: 1/9, iter: 10/20 loss: 2.5\nEpoch: 2/9, iter: 10/20 loss: 1.5\n",
            "global loss 10:2.5 30:1.5");
    }
    void strayCounters() { compareRow(); }

    void linesForEachPart_data() {
        addColumns();
        row("classes", "Epoch 1\nClass 0: acc 0.1\nClass 1: acc 0.1\nEpoch 2\nClass 0: acc 0.2\nClass 1: acc 0.2\n",
            "global acc (Class 0) 1:0.1 2:0.2; global acc (Class 1) 1:0.1 2:0.2");
        row("in a sentence",
            "Epoch 1\nAccuracy of class 0: 0.1\nAccuracy of class 1: 0.15\nEpoch 2\nAccuracy of class 0: 0.2\nAccuracy "
            "of class 1: 0.25\n",
            "global Accuracy (class 0) 1:0.1 2:0.2; global Accuracy (class 1) 1:0.15 2:0.25");
        row("clients with a counter",
            "epoch 1 client: 1 loss: 1.1\nepoch 1 client: 2 loss: 1.2\nepoch 2 client: 1 loss: 2.1\nepoch 2 client: 2 "
            "loss: 2.2\n",
            "global loss (client 1) 1:1.1 2:2.1; global loss (client 2) 1:1.2 2:2.2");
        row("tasks one after another", "Task 0 step 1 loss: 2.5\nTask 1 step 2 loss: 1.5\n", "global loss 1:2.5 2:1.5");
    }
    void linesForEachPart() { compareRow(); }
};

TRIALVIEW_SUITE(TrainerLogsTest);
#include "trainer_logs_test.moc"
