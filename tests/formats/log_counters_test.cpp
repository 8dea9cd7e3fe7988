#include "tests/formats/log_rows.h"

using namespace trialview;
using namespace trialview::testing;

/// The step of each value, in logs as people print them. Each row imitates one habit.
class LogCountersTest : public QObject {
    Q_OBJECT

private slots:
    void counters_data() {
        addColumns();
        row("within the epoch",
            "Epoch [1][50/100] loss: 3.0\nEpoch [1][100/100] loss: 2.0\nEpoch [2][50/100] loss: 2.0\n",
            "global loss 50:3 100:2 150:2");
        row("two bare numbers",
            "0 0 loss: 3.5\n0 50 loss: 2.5\n0 val acc: 0.5\n1 0 loss: 1.5\n1 50 loss: 0.5\n1 val acc: 0.75\n",
            "eval val acc 50:0.5 150:0.75; global loss 0:3.5 50:2.5 100:1.5 150:0.5");
        row("in a bar's label, after a colon",
            "Epoch: 1: 100%|##| 3/3 [00:04<00:00, 7.2it/s, loss=2.5]\nEpoch: 2: 100%|##| 3/3 [00:04<00:00, 7.2it/s, "
            "loss=1.5]\n",
            "global loss 1:2.5 2:1.5");
        row("joined to a word with an accent", "Ép1 | loss 2.5\nÉp2 | loss 1.5\n", "global loss 1:2.5 2:1.5");
        row("after a mode, before the epoch",
            "train: 1 @ epoch:1/2 loss: 3.5\ntrain: 2 @ epoch:1/2 loss: 2.5\ntrain: 3 @ epoch:2/2 loss: 1.5\n",
            "train loss 1:3.5 2:2.5 3:1.5");
        row("cycles", "Cycle 1: error=2.5\nCycle 2: error=1.5\n", "global error 1:2.5 2:1.5");
        row("one letter each", "E1 B5 loss 3.5\nE1 B10 loss 2.5\nE2 B5 loss 1.5\n", "global loss 5:3.5 10:2.5 15:1.5");
        row("joined like a time", "Ep1:20/40 loss:3.5\nEp1:40/40 loss:2.5\nEp2:20/40 loss:1.5\n",
            "global loss 20:3.5 40:2.5 60:1.5");
        row("an epoch's number", "epoch No.1\nloss: 2.5\nepoch No.2\nloss: 1.5\n", "global loss 1:2.5 2:1.5");
        row("a short heading", "Ep. 1\nloss: 2.5\nEp. 2\nloss: 1.5\n", "global loss 1:2.5 2:1.5");
        row("a bare epoch under its batches",
            "Epoch 1 [5/9] loss: 2.5\n[1/2] val_acc: 0.25\nEpoch 2 [5/9] loss: 1.5\n[2/2] val_acc: 0.5\n",
            "eval val_acc 5:0.25 14:0.5; global loss 5:2.5 14:1.5");
        row("an earlier epoch that is only mentioned",
            "Epoch 1\nbatch 5/9 loss: 3.5\nEpoch 2\nbatch 5/9 loss: 2.5\nEpoch 3\nStill as good as at epoch 1\nbatch "
            "5/9 loss: 1.5\n",
            "global loss 5:3.5 14:2.5 23:1.5");
        row("a scheduler that counts from 1",
            "Epoch 0\nEpoch 00001: reducing learning rate of group 0 to 1.0e-04.\nloss: 2.5\nEpoch 1\nloss: 1.5\n",
            "global loss 0:2.5 1:1.5");
        row("bars after a line with the first epoch",
            "Begin at epoch 0\nEpoch 1:   0%| | 0/3 [00:00<?, ?it/s]\nloss: 2.5\nEpoch 2:   0%| | 0/3 [00:00<?, "
            "?it/s]\nloss: 1.5\n",
            "global loss 1:2.5 2:1.5");
        row("the same batch of each epoch", "Epoch 1\nbatch 9/9 loss: 3.5\nEpoch 2\nbatch 9/9 loss: 2.5\n",
            "global loss 9:3.5 18:2.5");
        row("between tabs", "step\t20\tloss\t5.5\nstep\t40\tloss\t4.5\n", "global loss 20:5.5 40:4.5");
        row("between rules, after a level", "[INFO] --- Step 20 ---\nloss: 2.5\n[INFO] --- Step 40 ---\nloss: 1.5\n",
            "global loss 20:2.5 40:1.5");
        row("between brackets", "(0:00:07) Step 20 (1%): loss = 5.5 (0.5 sec/batch)\n", "global loss 20:5.5");
        row("training's step, on an evaluation's line",
            "step 5: loss 2.5\nValidation [5/90]: acc 0.25\nstep 10: loss 1.5\nValidation [10/90]: acc 0.5\n",
            "eval acc 5:0.25 10:0.5; global loss 5:2.5 10:1.5");
        row("passes", "Pass 0, Batch 5, Cost 3.5\nPass 0, Batch 10, Cost 2.5\nPass 1, Batch 5, Cost 1.5\n",
            "global Cost 5:3.5 10:2.5 15:1.5");
        row("two variables", "t: 0, i: 1, loss: 3.5\nt: 0, i: 2, loss: 2.5\nt: 1, i: 1, loss: 1.5\n",
            "global loss 1:3.5 2:2.5 3:1.5");
        row("in a later column", "Start\nlr  iter  loss  acc  loss\n0.5  10  2.5  0.25  3.5\n0.5  20  1.5  0.75  3.0\n",
            "global acc 10:0.25 20:0.75; global loss (2) 10:3.5 20:3; global loss 10:2.5 20:1.5; global lr 10:0.5 "
            "20:0.5");
        row("under a sentence that is no header", "Epoch  loss\nThe loss of each epoch\n1  2.5\n2  1.5\n",
            "global loss 1:2.5 2:1.5");
        row("under a row of modes, in groups",
            "Start\n           |-- VALID --|-- TRAIN --|------|\nlr  epoch | loss  acc | loss  acc | time |\n"
            "0.5  1.0 | 3.5  10 | 2.5  20 | 0 hr 06 min\n0.5  2.0 | 2.5  30 | 1.5  40 | 0 hr 12 min\n",
            "eval acc 1:10 2:30; eval loss 1:3.5 2:2.5; global lr 1:0.5 2:0.5; train acc 1:20 2:40; train loss 1:2.5 "
            "2:1.5");
        row("long after a table of modes", "| Size | Train | Val |\nStart\n| Epoch | loss | acc |\n| 1 | 2.5 | 10 |\n",
            "global acc 1:10; global loss 1:2.5");
        row("beside times with a spaced unit", "Epoch  time  loss\n1  3.5 s  2.5\n2  4.5 s  1.5\n",
            "global loss 1:2.5 2:1.5; global time 1:3.5 2:4.5");
        row("of many short jobs",
            "Episode 5/10 reward: 1\nEpisode 10/10 reward: 2\nEpisode 5/10 reward: 3\nEpisode 10/10 reward: 4\n"
            "Episode 5/10 reward: 5\nEpisode 10/10 reward: 6\nEpisode 5/10 reward: 7\nEpisode 10/10 reward: 8\n",
            "global reward 5:1 10:2 5:3 10:4 5:5 10:6 5:7 10:8");
        row("beside a column of ticks", "epoch  loss  saved  acc\n1  2.5  ✓  50%\n2  3.5     40%\n",
            "global acc 1:50 2:40; global loss 1:2.5 2:3.5");
        row("first without its epoch",
            "step=5, lr=0.5\nEpoch: 0, Step: 5, loss = 2.5\nstep=10, lr=0.25\nEpoch: 0, Step: 10, loss = 1.5\n",
            "global loss 5:2.5 10:1.5; global lr 5:0.5 10:0.25");
        row("a rate of steps", "fps step: 900 epoch: 1/5 reward: 1.5\nfps step: 950 epoch: 2/5 reward: 2.5\n",
            "global fps step 1:900 2:950; global reward 1:1.5 2:2.5");
        row("of samples", "Train Epoch: 1 [0/600 (0%)]\tLoss: 2.5\nTrain Epoch: 2 [0/600 (0%)]\tLoss: 1.5\n",
            "train Loss 0:2.5 600:1.5");
        row("before its noun", "| epoch 1 | 20/ 30 batches | loss 2.5\n| epoch 2 | 20/ 30 batches | loss 1.5\n",
            "global loss 20:2.5 50:1.5");
        row("running on", "Epoch [1/2], Step [5/20] loss: 2.5\nEpoch [2/2], Step [15/20] loss: 1.5\n",
            "global loss 5:2.5 15:1.5");
        row("seen to start again only later",
            "Epoch 1 [2/8] loss: 4.5\nEpoch 2 [6/8] loss: 3.5\nEpoch 3 [2/8] loss: 2.5\n",
            "global loss 2:4.5 14:3.5 18:2.5");
        row("without a total", "[1, 20] loss: 4.5\n[1, 40] loss: 3.5\n[2, 20] loss: 2.5\n",
            "global loss 20:4.5 40:3.5 60:2.5");
        row("two fractions", "[0/9][0/50] Loss_D: 1.5\n[0/9][25/50] Loss_D: 1.0\n[1/9][0/50] Loss_D: 0.5\n",
            "global Loss_D 0:1.5 25:1 50:0.5");
        row("under a heading", "Epoch 1\nloss: 2.5 [ 0/60]\nloss: 2.0 [30/60]\nEpoch 2\nloss: 1.5 [ 0/60]\n",
            "global loss 0:2.5 30:2 60:1.5");
        row("the job's own wins",
            "epoch 001: 3 / 7 loss=2.5, num_updates=2\nepoch 002: 3 / 7 loss=2.5, num_updates=9\n",
            "global loss 2:2.5 9:2.5");
        row("after the epoch's fraction", "[1/2] 0, loss: 3.5\n[1/2] 50, loss: 2.5\n[2/2] 100, loss: 1.5\n",
            "global loss 0:3.5 50:2.5 100:1.5");
        row("run into Chinese",
            "当前Batch：5/8 | 当前epoch:0/9 | loss：2.5\n当前Batch：5/8 | 当前epoch:1/9 | loss：1.5\n",
            "global loss 5:2.5 13:1.5");
        row("an epoch's length", "1 epoch = 82 batches\nloss: 3.5\nStep 1\nloss: 2.5\nStep 2\nloss: 1.5\n",
            "global loss 1:2.5 2:1.5");
        row("bare", "[0]\ttrain-rmse:0.5\n[1]\ttrain-rmse:0.25\n", "train train-rmse 0:0.5 1:0.25");
        row("a variable's name", "batch_index=64 loss=2.5\nbatch_index=128 loss=1.5\n", "global loss 64:2.5 128:1.5");
        row("ordinal", "1st epoch, loss is 2.5\n2nd epoch, loss is 1.5\n", "global loss 1:2.5 2:1.5");
        row("glued to a rule", "====Epoch 1\nloss=2.5\n====Epoch 2\nloss=1.5\n", "global loss 1:2.5 2:1.5");
        row("of the preparation", "making episode 0\nmaking episode 1\nEpoch 0\nloss: 2.5\nEpoch 1\nloss: 1.5\n",
            "global loss 0:2.5 1:1.5");
        row("left over from a progress line", "Epoch 0\nval loss: 2.5\nEpoch 1\n8 / 10 : cost = 3.5\nval loss: 1.5\n",
            "eval val loss 0:2.5 1:1.5");
        row("Caffe's", "NumIters,loss\n0.0,2.5\n1000.0,1.5\n", "global loss 0:2.5 1000:1.5");
        row("an episode with a point", "episode: 10.0, reward: 1.5\nepisode: 20.0, reward: 2.5\n",
            "global reward 10:1.5 20:2.5");
        row("after a logger's line number", "(a.py | 245) [100]\tauc: 0.5\n(a.py | 245) [200]\tauc: 0.75\n",
            "global auc 100:0.5 200:0.75");
        row("with a learning rate", "epoch 0 lr 0.5\ntrain_acc 1.5\nepoch 1 lr 0.25\ntrain_acc 2.5\nepoch 2 lr 0.125\n",
            "global lr 0:0.5 1:0.25 2:0.125; train train_acc 0:1.5 1:2.5");
        row("a number of samples", "Epoch 1\nVal 50 samples, loss: 2.5\nEpoch 2\nVal 50 samples, loss: 1.5\n",
            "eval loss 1:2.5 2:1.5");
        row("a test on the training set",
            "Epoch: [0][0/9] Loss 2.5\nEpoch: [0][8/9] Loss 1.5\nTest: [0/9] Loss 7.5\nTest: [4/9] Loss 8.5\n",
            "global Loss 0:2.5 8:1.5");
        row("one step for several records", "step 1 loss=2.5 lr=0.5\nstep 1 loss=1.5 lr=0.5\n",
            "global loss 1:2.5 1:1.5; global lr 1:0.5 1:0.5");
        row("glued", "Epoch1 loss=2.5\nEpoch2 loss=1.5\n", "global loss 1:2.5 2:1.5");
        row("inside a key", "iteration 5/ 9 | time per iteration (ms): 3.5 | loss: 2.5\n",
            "global loss 5:2.5; global time per iteration (ms) 5:3.5");
        row("an episode's length", "Episode 1 steps: 90 reward: 1.5\nEpisode 2 steps: 20 reward: 2.5\n",
            "global reward 1:1.5 2:2.5; global steps 1:90 2:20");
        row("a batch's size", "epoch=1 batch=32 loss=2.5\nepoch=2 batch=32 loss=1.5\n",
            "global batch 1:32 2:32; global loss 1:2.5 2:1.5");
        row("a setting before the first epoch", "epoch: 30\nlr: 0.5\nEpoch 1 lr: 0.1 loss: 2.5\n",
            "global loss 1:2.5; global lr 1:0.1");
        row("a span", "Epoch[0] Batch [0-20] acc=0.5\nEpoch[0] Batch [0-40] acc=0.6\nEpoch[1] Batch [0-20] acc=0.7\n",
            "global acc 20:0.5 40:0.6 60:0.7");
        row("a compact date",
            "20240305-09:00:00 Epoch: 1\n20240305-09:10:00 loss: 2.5\n20240305-09:10:00 Saving checkpoint: "
            "1\n20240306-09:00:00 Epoch: 2\n20240306-09:10:00 loss: 1.5\n",
            "global loss 1:2.5 2:1.5");
        row("a setting before a first test",
            "test_iter: 1\nIteration 0, Testing net\nTest net output: acc = 0.5\nIteration 0, loss = 2.5\nIteration 9, "
            "Testing net\nTest net output: acc = 0.7\n",
            "global loss 0:2.5; test acc 0:0.5 9:0.7");
        row("after a fold", "Fold 1: train=113 val=29\n[Fold 1 Ep 001] loss=2.5\n[Fold 1 Ep 002] loss=1.5\n",
            "global loss 1:2.5 2:1.5");
        row("a global step in two words",
            "global step 5: loss: 2.5\nepoch 0 done\nglobal step 9: loss: 1.5\nepoch 1\nglobal step 5: loss: 3.5\n",
            "global loss 5:2.5 9:1.5 5:3.5");
        row("within a rule", "-----Iteration: 10-----\nLoss: 2.5\n-----Iteration: 20-----\nLoss: 1.5\n",
            "global Loss 10:2.5 20:1.5");
        row("the size of a pass as its iteration",
            "Iter [20/90] loss: 2.5\nIter(val) [7] acc: 0.5\nIter [40/90] loss: 1.5\nIter(val) [7] acc: 0.75\n",
            "eval acc 20:0.5 40:0.75; global loss 20:2.5 40:1.5");
        row("after a dash", "Epoch - 1 Loss - 2.5\nEpoch - 2 Loss - 1.5\n", "global Loss 1:2.5 2:1.5");
        row("in a sentence",
            "Epoch is [1/9], batch is [5/10], loss is 2.5\nEpoch is [2/9], batch is [5/10], loss is 1.5\n",
            "global loss 5:2.5 15:1.5");
        row("a fold's fraction", "fold[1/5] epoch[1/9] loss: 2.5\nfold[1/5] epoch[2/9] loss: 1.5\n",
            "global loss 1:2.5 2:1.5");
        row("a pair with a colon", "[0 : 10] loss: 3.5\n[0 : 20] loss: 2.5\n[1 : 10] loss: 1.5\n",
            "global loss 10:3.5 20:2.5 30:1.5");
        row("after a logger's places",
            "[2024-03-05 09:00:00 ViT-B/32] (train.py 183): INFO [0/9][5/10] loss 2.5\n[2024-03-05 09:00:01 ViT-B/32] "
            "(train.py 183): INFO [1/9][5/10] loss 1.5\n",
            "global loss 5:2.5 15:1.5");
        row("run into a bar", "1.5s/stepIter: 10, loss: 2.5\n", "global loss 10:2.5");
        row("in Chinese", "-----第 1 轮训练开始-----\nloss：2.5\n-----第 2 轮训练开始-----\nloss：1.5\n",
            "global loss 1:2.5 2:1.5");
        row("ranks of srun", "0: step 1 loss 2.5\n1: step 1 loss 3.5\n0: step 2 loss 1.5\n",
            "global loss@0 1:2.5 2:1.5; global loss@1 1:3.5");
    }
    void counters() { compareRow(); }

    void whatLaterLinesShow_data() {
        addColumns();
        row("an equal value on another kind of line, among many of one step",
            "Episode 1/2\ntime: 0 Sell: reward:0.5\ntime: 1 Sell: reward:1.5\ntime: 2 Sell: reward:2.5\n"
            "time: 3 Sell: reward:3.5\ntime: 4 Sell: reward:4.5\ntime: 5 Buy: reward:4.5\nEpisode 2/2\ntime: 0 Sell: "
            "reward:5.5\n",
            "global reward 1:0.5 1:1.5 1:2.5 1:3.5 1:4.5 1:4.5 2:5.5; global time 1:0 1:1 1:2 1:3 1:4 1:5 2:0");
        row("a later job that prints its epoch as a heading",
            "Epoch 1 | Loss: 0.9\nEpoch 2 | Loss: 0.8\nEpoch 1\nLoss: 0.7\nEpoch 2\nLoss: 0.6\nEpoch 3\nLoss: 0.5\n",
            "global Loss 1:0.9 2:0.8 1:0.7 2:0.6 3:0.5");
        row("results under the job's counter, after lines of progress",
            "step: 8\nstep: 9\nglobal step 10 learning rate 0.5\n  train cost 4.5\nstep: 19\n"
            "global step 20 learning rate 0.25\n  train cost 3.5\nstep: 29\nglobal step 30 learning rate 0.125\n  "
            "train cost 2.5\n",
            "global learning rate 10:0.5 20:0.25 30:0.125; train train cost 10:4.5 20:3.5 30:2.5");
        row("a loss above the line that counts",
            "loss: 3.5\nEpoch 1 val acc: 0.25\nloss: 2.5\nEpoch 2 val acc: 0.5\nloss: nan\n",
            "eval val acc 1:0.25 2:0.5; global loss 1:3.5 2:2.5 3:nan");
        row("a loss above the line with the step",
            "loss: 3.5\niter 50 val acc: 0.25\nloss: 2.5\niter 100 val acc: 0.5\nloss: 1.5\n",
            "eval val acc 50:0.25 100:0.5; global loss 50:3.5 100:2.5 150:1.5");
        row("a loss before training, and after each epoch",
            "loss: 3.5\nEpoch 1 mean loss: 3.0\nloss: 2.5\nEpoch 2 mean loss: 2.0\nloss: 1.5\n",
            "global loss 1:2.5 2:1.5; global mean loss 1:3 2:2");
        row("a second job, whose epochs are named below their batches",
            "batch 5 loss: 9.5\nbatch 10 loss: 8.5\nEpoch 1 acc: 0.25\nbatch 5 loss: 7.5\nbatch 10 loss: 6.5\nEpoch 2 "
            "acc: 0.5\n"
            "batch 5 loss: 5.5\nbatch 10 loss: 4.5\nEpoch 1 acc: 0.75\nbatch 5 loss: 3.5\n",
            "global acc 10:0.25 20:0.5 10:0.75; global loss 5:9.5 10:8.5 15:7.5 20:6.5 5:5.5 10:4.5 15:3.5");
        row("a second job, whose steps run on as the first's did",
            "iter 5 loss: 9.5\nEpoch 1 done\niter 10 loss: 8.5\nEpoch 2 done\niter 15 loss: 7.5\nEpoch 3 done\niter 20 "
            "loss: 6.5\n"
            "Epoch 4 done\niter 5 loss: 5.5\nEpoch 1 done\niter 10 loss: 4.5\n",
            "global loss 5:9.5 10:8.5 15:7.5 20:6.5 5:5.5 10:4.5");
        row("a job that ended after one epoch",
            "Validating...\nEpoch 1 loss: 3.5, val_acc: 0.25\nValidating...\nEpoch 1 loss: 2.5, val_acc: 0.5\n",
            "eval val_acc 1:0.25 1:0.5; global loss 1:3.5 1:2.5");
        row("stages of preparation, when the job is resumed",
            "Epoch 5 loss: 3.5\nStep 1: Load\nStep 2: Build\nStep 3: Fit\nEpoch 6 loss: 2.5\n",
            "global loss 5:3.5 6:2.5");
        row("a bare count after which the batches start again",
            "batch 5 loss: 9.5\nbatch 10 loss: 8.5\n[1/9] acc: 0.25\nbatch 5 loss: 7.5\nbatch 10 loss: 6.5\n[2/9] acc: "
            "0.5\n",
            "global acc 10:0.25 20:0.5; global loss 5:9.5 10:8.5 15:7.5 20:6.5");
        row("the epoch that training starts from",
            "Train from epoch 0\nbatch 5 loss: 9.5\nbatch 10 loss: 8.5\nEpoch 0 done\nbatch 5 loss: 7.5\n",
            "global loss 5:9.5 10:8.5 15:7.5");
        row("a bare heading under which the batches start again",
            "[1/9]\nbatch 5 loss: 9.5\nbatch 10 loss: 8.5\n[2/9]\nbatch 5 loss: 7.5\n",
            "global loss 5:9.5 10:8.5 15:7.5");
        row("Slurm's step",
            "Epoch 1 loss: 2.5\nslurmstepd: error: *** STEP 7.0 ON a CANCELLED ***\nEpoch 2 loss: 1.5\n"
            "slurmstepd: error: *** STEP 8.0 ON a CANCELLED ***\nEpoch 3 loss: 0.5\n",
            "global loss 1:2.5 2:1.5 3:0.5");
        row("an evaluation under training's kind of heading",
            "Epoch 0\nStep 10\nloss: 4.5\nStep 20\nloss: 3.5\nEvaluating\nStep 10\nacc: 0.5\nEpoch 1\nStep 10\nloss: "
            "2.5\n",
            "eval acc 20:0.5; global loss 10:4.5 20:3.5 30:2.5");
        row("a resumed job that ended in its first epoch, and then a new one",
            "Epoch 61\nloss: 1.5\nloss: 1.25\nloss: 1.75\nEpoch 0\nloss: 9.5\n",
            "global loss 61:1.5 61:1.25 61:1.75 0:9.5");
        row("a step that ends under its loss", "loss: 2.5\nStep 20 completed\nloss: 1.5\nStep 40 completed\n",
            "global loss 20:2.5 40:1.5");
        row("a mean score", "step 5 loss: 2.5\navg_overlap_score: 0.25\nstep 10 loss: 1.5\navg_overlap_score: 0.5\n",
            "global avg_overlap_score 5:0.25 10:0.5; global loss 5:2.5 10:1.5");
        row("any key that rises evenly",
            "seen: 0, loss: 5.5\nseen: 8, loss: 4.5\nseen: 16, loss: 3.5\nseen: 24, loss: 2.5\nseen: 32, loss: 1.5\n",
            "global loss 0:5.5 8:4.5 16:3.5 24:2.5 32:1.5");
        row("the second key",
            "E=0 B=5 ppl=5.5\nE=0 B=10 ppl=4.5\nE=0 B=15 ppl=3.5\nE=0 B=20 ppl=2.5\nE=0 B=25 ppl=1.5\n",
            "global E 5:0 10:0 15:0 20:0 25:0; global ppl 5:5.5 10:4.5 15:3.5 20:2.5 25:1.5");
        row("padding that runs out",
            "E 5/12 loss: 6.5\nE 6/12 loss: 5.5\nE 7/12 loss: 4.5\nE 8/12 loss: 3.5\nE 9/12 loss: 2.5\nE10/12 loss: "
            "1.5\nE11/12 loss: "
            "0.5\nE12/12 loss: 0.25\n",
            "global loss 5:6.5 6:5.5 7:4.5 8:3.5 9:2.5 10:1.5 11:0.5 12:0.25");
        row("numbered stages of preparation",
            "[STEP 1] Load\nVocab size: 26\n[STEP 2] Fit\n[Epoch 1/5]\nloss: 2.5\n[Epoch 2/5]\nloss: 1.5\n",
            "global loss 1:2.5 2:1.5");
        row("NCCL's timings",
            "h:1:2 [0] NCCL INFO timings total 0.5 (send 0.25)\nh:1:2 [1] NCCL INFO timings total 0.75 (send 0.5)\n"
            "h:1:2 [2] NCCL INFO timings total 0.25 (send 0.125)\nh:1:2 [3] NCCL INFO timings total 1.5 (send "
            "0.75)\nEpoch 1 loss: 2.5\nEpoch 2 loss: 1.5\n",
            "global loss 1:2.5 2:1.5");
        row("a key with a total",
            "Epoch 1\ndl: 0/5 loss: 5.5\ndl: 1/5 loss: 4.5\ndl: 2/5 loss: 3.5\ndl: 3/5 loss: 2.5\ndl: 4/5 loss: "
            "1.5\nEpoch 2\ndl: 0/5 loss: 0.5\n",
            "global loss 0:5.5 1:4.5 2:3.5 3:2.5 4:1.5 5:0.5");
        row("a sum that rises with the epochs",
            "Epoch 1 seen: 8 loss: 5.5\nEpoch 2 seen: 16 loss: 4.5\nEpoch 3 seen: 24 loss: 3.5\nEpoch 4 seen: 32 loss: "
            "2.5\nEpoch 5 seen: 40 loss: 1.5\n",
            "global loss 1:5.5 2:4.5 3:3.5 4:2.5 5:1.5; global seen 1:8 2:16 3:24 4:32 5:40");
        row("headings of batches within epochs",
            "Epoch 1\nBatch 1/5\nLoss: 5.5\nBatch 2/5\nLoss: 4.5\nBatch 3/5\nLoss: 3.5\nBatch 4/5\nLoss: 2.5\nBatch "
            "5/5\nLoss: 1.5\nEpoch 2\nBatch 1/5\nLoss: 0.5\n",
            "global Loss 1:5.5 2:4.5 3:3.5 4:2.5 5:1.5 6:0.5");
        row("a checkpoint's epoch before the first",
            "From: epoch=3 acc=0.5\nstep 1/2 loss 4.5\nstep 2/2 loss 3.5\nEpoch 1 ppl: 2.5\nstep 1/2 loss 2.5\nEpoch 2 "
            "ppl: 1.5\n",
            "global acc 3:0.5; global loss 1:4.5 2:3.5 3:2.5; global ppl 2:2.5 3:1.5");
        row("settings at each start",
            "lr: 0.5\nseed: 1\nEpoch 1\nloss: 2.5\nEpoch 2\nloss: 2.25\nlr: 0.25\nseed: 1\nw: {'dice': 1}\nEpoch "
            "3\nloss: 1.5\nlr: 0.125\nseed: 1\n"
            "Epoch 4\nloss: 1.25\nlr: 0.75\nseed: 1\n",
            "global loss 1:2.5 2:2.25 3:1.5 4:1.25");
    }
    void whatLaterLinesShow() { compareRow(); }
};

TRIALVIEW_SUITE(LogCountersTest);
#include "log_counters_test.moc"
