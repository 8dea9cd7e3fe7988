#include "readers/kit/limits.h"
#include "tests/formats/reading.h"
#include "tests/support/test_suite.h"

using namespace trialview;
using namespace trialview::testing;

namespace {

/// Settings alone make no run.
Loaded runWithSettings(const std::string& name, const std::string& text) {
    return Loaded(Files{{"metrics.csv", "step,loss\n1,2\n"}, {name, text}});
}

QString warningForYaml(const std::string& text) {
    const Loaded loaded = runWithSettings("hparams.yaml", text);
    return loaded.scalars() == QStringList{"global loss 1:2"} ? loaded.warnings().join('\n') : "the run was lost";
}

}  // namespace

class ParamsTest : public QObject {
    Q_OBJECT

private slots:
    void yamlKeepsItsTypes() {
        const Loaded loaded =
            runWithSettings("hparams.yaml",
                            "a: 1e-3\nb: '5'\nc: True\nd: ~\ne: !!python/tuple [1, x]\nf: {g: -.inf}\n"
                            "h: !!python/name:torch.optim.Adam\nseed: 18446744073709551615\n");
        COMPARE_LINES(loaded.params(), "a=0.001", "b=5", "c=true", "d=null", "e=[1,\"x\"]", "f.g=-inf",
                      "h=torch.optim.Adam", "seed=18446744073709551615");
        QCOMPARE(loaded.run().params.at("a").number, std::optional(0.001));
        QVERIFY(!loaded.run().params.at("b").number);
    }

    void yamlTakesAnyLineEnding() {
        COMPARE_LINES(runWithSettings("args.yaml", "\xEF\xBB\xBFx: 1\ry: 2\r\nz: 3\n").params(), "x=1", "y=2", "z=3");
    }

    void ownKeysWinOverMergedOnes() {
        COMPARE_LINES(runWithSettings("config.yaml",
                                      "a: &a {x: 1, y: {p: 1}}\nb: &b {x: 2, z: 2}\nc: {y: {q: 3}, <<: [*a, *b]}\n")
                          .params()
                          .filter("c."),
                      "c.x=1", "c.y.q=3", "c.z=2");
    }

    void jsonIsFlattened() {
        COMPARE_LINES(runWithSettings("config.json", R"({"a": {"b": [1, {"c": null}], "d": {}}, "e": NaN})").params(),
                      "a.b=[1,{\"c\":null}]", "a.d={}", "e=nan");
    }

    void anObjectUnderTooLongAKeyStaysWhole() {
        const std::string key = repeated("k", limits::nestedKeyBytes + 1);
        COMPARE_LINES(runWithSettings("config.json", fmt::format(R"({{"{}": {{"a": 1}}}})", key)).params(),
                      toQt(key + R"(={"a":1})"));
    }

    void aFaultHasItsLine() {
        // Newer yaml-cpp adds the anchor's name.
        QVERIFY(warningForYaml("a: 1\nb: *missing\n")
                    .startsWith("line 2: cannot read the YAML: the referenced anchor is not defined"));
    }

    void expansionIsBounded() {
        std::string aliases = "a0: &a0 [1, 1]\n";
        for (int i = 1; i < 40; ++i) aliases += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
        QVERIFY(warningForYaml(aliases).endsWith("it expands past the limit of 100,000 values"));
        const std::string longText = "a: &a " + repeated("x", 1 << 20) + "\nb: [" + repeated("*a, ", 70) + "]";
        QVERIFY(warningForYaml(longText).endsWith("it expands past the limit of 64 MiB"));
    }

    void keysThatAreMapsAreBounded() {
        QVERIFY(warningForYaml(repeated("{", 50) + "a" + repeated(": 1}", 50))
                    .endsWith("it expands past the limit of 64 MiB"));
    }

    void nestingIsBounded() {
        for (const std::string& text :
             {std::string("a: &a [*a]"), repeated("[", 100) + repeated("]", 100), repeated("[", 10'000)})
            QVERIFY(warningForYaml(text).endsWith("it is nested past the limit of 64 levels"));
    }

    void sizeIsBounded() {
        QCOMPARE(warningForYaml("a: [" + repeated("1,", limits::yamlNodes) + "]"),
                 "it has more than the limit of 100,000 values");
        const std::string spaces(limits::settingsBytes + 1, ' ');
        QCOMPARE(warningForYaml(spaces), "larger than the limit of 4 MiB");
        COMPARE_LINES(runWithSettings("config.json", spaces).warnings(), "larger than the limit of 4 MiB");
    }
};

TRIALVIEW_SUITE(ParamsTest);
#include "params_test.moc"
