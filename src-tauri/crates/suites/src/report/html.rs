//! A report as one page that needs nothing else, and runs no script.

use crate::batch::Batch;
use crate::grid::{AbReport, Metric, Plot, Verdict};
use crate::outcome::{Attempt, CaseResult, Status};
use crate::tally::Tally;
use html_escape::encode_text as text;
use mode_syntax::Lang;

/// Of each metric, the cases that gained most, and as many that lost most.
const SHOWN_CHANGES: usize = 25;

fn page(title: &str, body: &str, lang: Lang) -> String {
    format!(
        "<!doctype html>\n<html lang=\"{}\"><meta charset=\"utf-8\">\
        <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\
        <meta name=\"viewport\" content=\"width=device-width\"><title>{title}</title><style>{}</style>\n<h1>{title}</h1>\n{body}</html>\n",
        lang.pick("zh-CN", "en"),
        include_str!("report.css"),
        title = text(title),
    )
}

pub fn test_html(batches: &[Batch], lang: Lang) -> String {
    let tally = Tally::of(batches);
    let tone = if tally.all_passed() { "good" } else { "bad" };
    let mut body = format!("<p class=\"{tone}\"><b>{}</b></p>\n", tally.summary().get(lang));
    for batch in batches {
        let (title, answerer) = (text(&batch.info.title), batch.info.sides[0].answerer());
        let started = jiff::Timestamp::from_millisecond(batch.info.started_ms).unwrap_or_default();
        body += &format!(
            "<h2>{title}</h2><p class=\"muted\">{} · {} · {}</p>\n",
            batch.tally().summary().get(lang),
            text(answerer.get(lang)),
            started.strftime("%Y-%m-%d %H:%M UTC")
        );
        for notice in &batch.info.notices {
            body += &format!("<p class=\"unsure\">{}</p>\n", text(notice.get(lang)));
        }
        let (passed, others): (Vec<_>, Vec<_>) = batch.cases().partition(|case| case.status() == Status::Passed);
        body.extend(others.into_iter().chain(passed).map(|case| case_html(case, lang)));
    }
    page(lang.pick("测试报告", "Test report"), &body, lang)
}

fn status_html(status: Status, lang: Lang) -> String {
    let (tone, word) = match status {
        Status::Passed => ("good", lang.pick("通过", "passed")),
        Status::Failed => ("bad", lang.pick("失败", "failed")),
        Status::Error => ("unsure", lang.pick("出错", "error")),
    };
    format!("<b class=\"{tone}\">{word}</b>")
}

fn case_html(case: CaseResult<'_>, lang: Lang) -> String {
    let attempt = case.telling();
    format!(
        "<details{}><summary>{} {} <span class=\"muted\">{}</span></summary><pre class=\"muted\">{}</pre>{}</details>\n",
        if case.status() == Status::Passed { "" } else { " open" },
        status_html(case.status(), lang),
        text(&attempt.case),
        case.repeats().unwrap_or_default().get(lang),
        text(&attempt.message),
        attempt_html(attempt, lang)
    )
}

fn attempt_html(attempt: &Attempt, lang: Lang) -> String {
    let mut html = String::new();
    for miss in &attempt.misses {
        html += &format!(
            "<pre class=\"{}\">{}</pre>",
            if miss.undecided { "unsure" } else { "bad" },
            text(&miss.line(lang))
        );
        let diff = miss.diff();
        html.extend((!diff.is_empty()).then(|| format!("<pre>{}</pre>", text(&diff.join("\n")))));
    }
    html += &format!("<pre>{}</pre>", text(&attempt.reply));
    for score in &attempt.scores {
        let value = score.value.map_or("–".into(), |value| value.to_string());
        let scripted = if score.scripted { lang.pick("（模拟）", " (scripted)") } else { "" };
        html += &format!(
            "<pre class=\"muted\">{} {value}{scripted} {}</pre>",
            text(&score.metric),
            text(score.reason.get(lang))
        );
    }
    html
}

pub fn ab_html(batch: &Batch, lang: Lang) -> String {
    let report = AbReport::of(batch);
    let mut body = format!("<p><b>{}</b></p>\n", text(report.conclusion.get(lang)));
    body.extend(report.gaps.iter().map(|gap| format!("<p class=\"bad\">{}</p>\n", text(gap.get(lang)))));
    for (name, side) in ["A", "B"].iter().zip(&report.info.sides) {
        let answerer = side.answerer();
        body += &format!(
            "<p><b>{name}</b> {} <span class=\"muted\">{}</span></p>",
            text(&side.label),
            text(answerer.get(lang))
        );
    }
    body.extend(report.cautions.iter().map(|caution| format!("<p class=\"unsure\">{}</p>\n", text(caution.get(lang)))));
    let headings = lang.pick(
        ["指标", "用例数", "A（均值 ± 标准差）", "B", "B − A", "95% 置信区间", "各用例的差值", "结论"],
        ["Metric", "Cases", "A (mean ± SD)", "B", "B − A", "95% interval", "Difference by case", "Verdict"],
    );
    body += &format!("<table><tr><th>{}\n", headings.join("<th>"));
    body.extend(report.metrics.iter().map(|metric| metric_html(metric, lang)));
    body += "</table>\n";
    let cases: Vec<_> = batch.started_cases().collect();
    body.extend(
        report
            .metrics
            .iter()
            .filter(|metric| !metric.changes.is_empty())
            .map(|metric| changes_html(metric, &cases, lang)),
    );
    page(&format!("A/B · {}", report.info.title), &body, lang)
}

fn metric_html(metric: &Metric, lang: Lang) -> String {
    let tone = match metric.verdict {
        Verdict::Better => "good",
        Verdict::Worse => "bad",
        _ => "muted",
    };
    format!(
        "<tr><td>{}{}<td>{}<td>{}<td class=\"{tone}\">{}<td class=\"{tone}\">{}\n",
        text(metric.title.get(lang)),
        if metric.scripted { lang.pick("（模拟评审）", " (scripted judge)") } else { "" },
        metric.statistics.map_or(0, |statistics| statistics.pairs),
        metric.figures.join("<td>"),
        metric.plot.as_ref().map(plot_svg).unwrap_or_default(),
        metric.conclusion.get(lang)
    )
}

fn plot_svg(Plot { reach, bars, mean, interval }: &Plot) -> String {
    let bar = |&(at, height, count): &(f64, f64, u32)| {
        let (x, height) = (at * 100.0 - 4.0, (height * 24.0).max(2.0));
        format!(
            "<rect x=\"{x:.1}\" y=\"{:.1}\" width=\"8\" height=\"{height:.1}\"><title>{count}</title></rect>",
            26.0 - height
        )
    };
    let (low, high) = interval.unwrap_or((*mean, *mean));
    format!(
        "<svg viewBox=\"-110 0 220 48\" role=\"img\">{}<line y2=\"42\" stroke-dasharray=\"2\"/>\
        <line x1=\"{:.1}\" x2=\"{:.1}\" y1=\"33\" y2=\"33\" stroke-width=\"2\"/><circle cx=\"{:.1}\" cy=\"33\" r=\"3\" fill=\"currentcolor\"/>\
        <text x=\"-108\" y=\"47\">−{reach}</text><text x=\"108\" y=\"47\" text-anchor=\"end\">+{reach}</text></svg>",
        bars.iter().map(bar).collect::<String>(),
        low * 100.0,
        high * 100.0,
        mean * 100.0
    )
}

fn changes_html(metric: &Metric, cases: &[CaseResult<'_>], lang: Lang) -> String {
    let (gained, mut lost): (Vec<_>, Vec<_>) = metric.changes.iter().partition(|change| change.gained);
    lost.reverse();
    let words = match metric.more_is_better {
        Some(_) => lang.pick([("good", "B 更好"), ("bad", "B 更差")], [("good", "Better in B"), ("bad", "Worse in B")]),
        None => {
            lang.pick([("muted", "B 更高"), ("muted", "B 更低")], [("muted", "Higher in B"), ("muted", "Lower in B")])
        }
    };
    let mut html = format!("<h2>{}</h2>", text(metric.title.get(lang)));
    for (changes, (tone, heading)) in [gained, lost].into_iter().zip(words).filter(|(changes, _)| !changes.is_empty()) {
        let cut = if changes.len() > SHOWN_CHANGES {
            lang.pick("（只列出变化最大的）", " (the largest are shown)")
        } else {
            ""
        };
        html += &format!(
            "<details><summary class=\"{tone}\">{heading}: {}{cut}</summary><table class=\"sides\">",
            changes.len()
        );
        for change in changes.into_iter().take(SHOWN_CHANGES) {
            let case = cases[cases.partition_point(|case| case.attempts[0].order < change.order)];
            html += &format!(
                "<tr><th colspan=\"2\">{} <span class=\"muted\">{}</span><tr>",
                text(&change.message),
                text(&change.case)
            );
            for (side, name, value) in [(0, "A", &change.a), (1, "B", &change.b)] {
                html += &format!("<td><b>{name}: {value}</b>");
                html.extend(
                    case.attempts
                        .iter()
                        .filter(|attempt| attempt.side == side)
                        .map(|attempt| attempt_html(attempt, lang)),
                );
            }
        }
        html += "</table></details>\n";
    }
    html
}
