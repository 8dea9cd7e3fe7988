#include <QCheckBox>
#include <QClipboard>
#include <QLabel>
#include <QPushButton>

#include "app/export/markup_text.h"
#include "app/util/qt_text.h"
#include "tests/app/made_sweep.h"
#include "tests/app/window_driver.h"

namespace trialview::testing {

class PaperTableTest : public QObject {
    Q_OBJECT

    Finished compare(std::vector<std::string> flags) const {
        flags.insert(flags.begin(), {"compare", folder_.path("runs")});
        return runProgram(flags);
    }

    ScratchFolder folder_;

private slots:
    void initTestCase() { writeSweep(folder_); }

    void paramsFromNamesAreListed() {
        QCOMPARE(runProgram({"params", folder_.path("runs"), "--run=lr0.1_w8_s2", "--format=csv"}).out,
                 "run,key,value\nlr0.1_w8_s2,lr,0.1\nlr0.1_w8_s2,s,2\nlr0.1_w8_s2,w,8\n");
    }

    void paramsFromNamesMoveNoColumn() {
        const ScratchFolder folder;
        for (const char* run : {"a1", "a2"}) {
            folder.write(fmt::format("{}/metrics.csv", run), "step,loss\n1,2\n2,1\n");
            folder.write(fmt::format("{}/config.json", run), fmt::format("{{\"lr\": 0.{}}}", run[1]));
        }
        QVERIFY(contains(runProgram({"compare", folder.path(), "--format=csv"}).out, "last(loss),lr,a\n"));
    }

    void latexHasRulesSpreadsAndTheBestInBold() {
        const std::string text =
            compare({"--over-seeds", "--where=w==16", "--format=latex", "--columns=lr,val/loss=Val_loss"}).out;
        QCOMPARE(text.substr(text.find("\\begin")),
                 "\\begin{tabular}{rr}\n"
                 "\\toprule\n"
                 "\\multicolumn{1}{c}{lr} & \\multicolumn{1}{c}{Val\\_loss} \\\\\n"
                 "\\midrule\n"
                 "0.001 & \\textbf{0.660} $\\pm$ 0.071 \\\\\n"
                 "0.010 & 0.750 $\\pm$ 0.071 \\\\\n"
                 "0.100 & 1.650 $\\pm$ 0.071 \\\\\n"
                 "\\bottomrule\n"
                 "\\end{tabular}\n");
        QVERIFY(contains(text, "the best group (lr=0.001) is within noise of the next (lr=0.01)"));
    }

    void aTinyResultDoesNotReadAsZero() {
        const ScratchFolder folder;
        for (const char* loss : {"2.036", "1.5", "0.000032"})
            folder.write(fmt::format("run{}/metrics.csv", loss[0]), fmt::format("step,loss\n1,3\n2,{}\n", loss));
        const std::string text = runProgram({"compare", folder.path(), "--format=markdown"}).out;
        QVERIFY2(contains(text, "**3.2e-05**") && contains(text, " 1.500 "), text.c_str());
    }

    void aPivotHasOneParamDownAndOneAcross() {
        const std::string text =
            compare({"--pivot=lr,w", "--metric=val/loss", "--format=markdown", "--spread=sem", "--decimals=2"}).out;
        QCOMPARE(text.substr(0, text.find("\n\n")),
                 "| lr | w=8 | w=16 |\n| --- | ---: | ---: |\n| 0.001 | 1.16 \u00b1 0.05 | **0.66** \u00b1 0.05 |\n"
                 "| 0.01 | 1.25 \u00b1 0.05 | 0.75 \u00b1 0.05 |\n| 0.1 | 2.15 \u00b1 0.05 | 1.65 \u00b1 0.05 |");
        QVERIFY(
            compare({"--pivot=lr,w", "--metric=val/loss", "--format=csv"}).out.starts_with("lr,w=8,w=16\n0.001,1.16"));
    }

    void aSpreadHasItsColumnAndItsBand() {
        QVERIFY(contains(compare({"--over-seeds", "--spread=ci95", "--columns=val/loss", "--format=csv"}).out,
                         "best(val/loss),ci95(best(val/loss))\n1.16"));
        WindowDriver app(folder_.path("runs"));
        app.find<QCheckBox>("overSeeds").click();
        app.trigger("Standard Error");
        const Curve& curve = app.curves(0).curves[0];
        QCOMPARE(app.curves(0).curves.size(), 6U);
        QCOMPARE(roundedText(curve.bands.at(0).high.at(1).y - curve.raw.at(1).y), "0.05");
    }

    void noiseIsRemarkedOnlyWhereThereIsSome() {
        QVERIFY(contains(compare({"--over-seeds"}).err, "within noise"));
        QCOMPARE(compare({"--over-seeds", "--where=lr != 0.01 and w == 8"}).err, "");
    }

    void wrongChoicesAreNamed() {
        for (const auto& [flag, cause] : {std::pair("--columns=lr,depth", "there is no column 'depth'; there are run,"),
                                          {"--pivot=lr", "expected two params"},
                                          {"--pivot=lr,depth", "no shown run has a param 'depth'"}}) {
            const Finished refused = compare({flag});
            QCOMPARE(refused.status, 2);
            QVERIFY2(contains(refused.err, cause), refused.err.c_str());
        }
    }

    void namesStayText() {
        QCOMPARE(latexText("[a_b]&50%$#{}~^\\--\u03bb\u00e9\u4e2d"),
                 "{[}a\\_b]\\&50\\%\\$\\#\\{\\}\\textasciitilde{}\\textasciicircum{}\\textbackslash{}-{}-$\\lambda$"
                 "\u00e9\\texttt{U+4E2D}");
        QCOMPARE(latexNumber("-1e-05"), "$-1\\times10^{-5}$");
        QCOMPARE(latexNumber("-0.5", true), "$-$\\textbf{0.5}");
        QVERIFY(contains(runProgram({"runs", folder_.path("runs"), "--format=latex"}).out,
                         "\nlr0.1\\_w8\\_s1 & csv & open & 2 & 0 & 0 \\\\\n"));
    }

    void theWindowCopiesWhatTheCommandPrints() {
        WindowDriver app(folder_.path("runs"));
        app.find<QCheckBox>("overSeeds").click();
        app.showPage("Compare");
        QVERIFY(app.find<QLabel>("noise").text().contains("within noise"));
        const Plot& heat = *app.find<ChartView>("heatMap").frame().plot();
        QCOMPARE(heat.y.title + " by " + heat.x.title, "lr by w");
        app.trigger("Table for a Paper");
        app.pick("pivotRows", "w");
        app.pick("pivotColumns", "lr");
        app.find<QPushButton>("Copy as LaTeX").click();
        QCOMPARE(QApplication::clipboard()->text(), qt(compare({"--pivot=w,lr", "--format=latex"}).out));
        app.settle();
        QCOMPARE(app.find<ChartView>("heatMap").frame().plot()->y.title, "w");
    }
};

TRIALVIEW_SUITE(PaperTableTest);

}  // namespace trialview::testing

#include "paper_table_test.moc"
