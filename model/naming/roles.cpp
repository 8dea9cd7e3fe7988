#include "model/naming/roles.h"

#include "model/naming/direction.h"
#include "model/naming/families.h"
#include "model/naming/mode.h"
#include "model/naming/name_rules.h"

namespace trialview {
namespace {

constexpr std::string_view gradientWords = "grad grads gradient gradients gradnorm";

bool spells(std::string_view name, Where where, std::string_view spellings) {
    return SpelledName(name).hasAny(where, spellings);
}

}  // namespace

bool namesEpochCounter(std::string_view metric) { return equalsIgnoringCase(metric, "epoch"); }

bool namesMeasure(std::string_view name) {
    static constexpr NameRule<bool> table[]{
        {false, Where::Word, "weight weights scale scaler threshold thresh thr type fn func lambda"},
        {false, Where::Anywhere, "loss_coef"},
        {true, Where::Word, "dice iou jaccard"},
        {false, Where::Word, "coef coeff"},
        {true, Where::Anywhere, "loss accura perplex reward cross_entropy crossentropy 损失 准确率 正确率 误差 奖励"},
        // The Russian words lack their first letter, whose case would matter.
        {true, Where::Anywhere,
         "損失 손실 정확도 pérdida perdida verlust precisión acurácia genauigkeit отери отеря очность шибка"},
        {true, Where::Anywhere, "@1 @2 @3 @5"},  // `R@1`, `Hits@10`
        {true, Where::Word, "acc accu prec precision recall fscore auc auroc err error metrics throughput"},
        {true, Where::Word, "ppl nll xent elbo bpc bpd cost rmse mse mae mape wer cer bleu rouge meteor cider"},
        {true, Where::Word, "map miou meaniu psnr ssim fid ndcg mrr rew fitness pearson spearman"},
        {true, Where::Anywhere, "f1 top1 top5 top-1 top-5 top_1 top_5 rank-1 rank-5 rank-20 rank1 rank5 rank20"},
    };
    return guessFrom(name, table, false);
}

bool namesEvaluationBatch(std::string_view name) {
    name = name.substr(0, name.find("/dataloader_idx_"));
    const Mode mode = name.ends_with("_step") ? splitModeMarker(name.substr(0, name.rfind('_'))).mode : Mode::Global;
    return isEvaluation(mode);
}

bool namesLoss(std::string_view metric) { return spells(metric, Where::Anywhere, "loss"); }

bool namesLossValue(std::string_view metric) {
    static constexpr NameRule<bool> exceptions[]{
        {false, Where::Word, gradientWords},
        {false, Where::Word, "scale scaler weight input best coef"},
    };
    return namesLoss(metric) && guessFrom(metric, exceptions, true) && !namesRisingMetric(metric);
}

bool namesFallingLoss(std::string_view metric) {
    static constexpr NameRule<bool> exceptions[]{
        // Adversaries' and policies' losses need not fall.
        {false, Where::Word, "gen generator disc discriminator g d adv gan"},
        {false, Where::Word, "critic actor policy value vf kl"},
    };
    return namesLossValue(metric) && guessFrom(metric, exceptions, true);
}

bool namesWholeLoss(std::string_view metric) {
    return std::ranges::all_of(wordsOf(metric), [](const std::string& word) {
        return isOneOf(word, {"loss", "losses", "total", "lm", "train", "training", "step", "batch", "iter", "epoch",
                              "avg", "mean", "running", "reduced", "all", "sum", "main", "global"});
    });
}

bool namesScore(std::string_view metric) {
    return namesMeasure(metric) && namesRisingMetric(metric) && !namesThroughput(metric) &&
           !namesEpisodeStatistic(metric);
}

bool namesReinforcementLearning(std::string_view name) {
    static constexpr NameRule<bool> table[]{
        {false, Where::Word, "chosen rejected margins accuracies"},  // Preference tuning has a loss that falls.
        {true, Where::Word,
         "reward rewards rew eprewmean episodic rollout rollouts policy critic ppo advantage advantages"},
        {true, Where::Anywhere, "approx_kl clip_fraction clipfrac explained_variance q_value"},
    };
    return guessFrom(name, table, false);
}

bool namesLearningRate(std::string_view metric) {
    return spells(metric, Where::Word, "lr learningrate") ||
           spells(metric, Where::Anywhere, "learning_rate learning-rate") || contains(lowered(metric), "learning rate");
}

bool namesInput(std::string_view metric) {
    static constexpr NameRule<bool> table[]{
        {false, Where::Word, gradientWords},
        {false, Where::Anywhere, "loss time sec norm"},
        {true, Where::Word,
         "batch data dataset input inputs label labels target targets seq mix mixture hparam hparams schedule"},
        {true, Where::Word, "momentum beta betas eps epsilon decay wd dropout clip"},
    };
    return namesLearningRate(metric) || guessFrom(metric, table, false);
}

bool namesProgress(std::string_view metric) {
    return !namesThroughput(metric) &&
           spells(metric, Where::Word,
                  "step steps epoch epochs iter iteration iterations updates tokens samples examples seen consumed "
                  "timesteps frames episodes flos flops elapsed runtime timestamp time wall eta progress total count");
}

bool namesSavedTree(std::string_view name) { return spells(name, Where::Start, "trees/"); }

bool namesThroughput(std::string_view metric) {
    static constexpr NameRule<bool> table[]{
        {true, Where::Anywhere, "throughput per_sec"},
        {true, Where::End, "/sec /s"},
    };
    return guessFrom(metric, table, false);
}

bool namesAveragePrecision(std::string_view metric) {
    return !namesLoss(metric) && spells(metric, Where::Word, "ap aps apm apl ar ars arm arl map");
}

bool namesEpisodeStatistic(std::string_view metric) {
    return !namesLoss(metric) &&
           spells(metric, Where::Word, "reward rewards rew return episode ep eprewmean eplenmean");
}

bool namesGradient(std::string_view name) { return spells(name, Where::Word, gradientWords); }

bool namesGradientSize(std::string_view name, std::string_view metric) {
    static constexpr NameRule<bool> reductions[]{
        {true, Where::Whole, "l1 l2 std abs_mean abs_max abs_l1 abs_l2"},
    };
    static constexpr NameRule<bool> families[]{
        {false, Where::Anywhere, "clip max_"},
        {true, Where::Anywhere, "norm std rms"},
    };
    if (!namesGradient(metric)) return false;
    const std::string_view family = layerFamilyOf(name, metric);
    return reductionOf(name) ? guessFrom(family, reductions, false) : guessFrom(family, families, false);
}

bool mayLackGradient(std::string_view name) { return spells(name, Where::Anywhere, "bias"); }

bool namesWeights(std::string_view name) {
    static constexpr NameRule<bool> table[]{
        {false, Where::Word, gradientWords},
        {false, Where::Start, "optimizer"},
        {true, Where::Anywhere, "weight kernel"},
        {true, Where::End, "/vars/0"},  // Keras 3 numbers a layer's variables.
    };
    return guessFrom(name, table, false);
}

bool namesActivations(std::string_view name) { return spells(name, Where::Anywhere, "output activation"); }

bool namesReluOutput(std::string_view name) {
    static constexpr NameRule<bool> table[]{
        {false, Where::Anywhere, "input grad"},
        {true, Where::Anywhere, "relu"},
    };
    return guessFrom(name, table, false);
}

}  // namespace trialview
