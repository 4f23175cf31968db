//! A report as one page that needs nothing else, and runs no script.

use super::grid::grid_html;
use crate::batch::Batch;
use crate::grid::{ChangedCase, GridReport, Metric, Plot, Verdict, letter};
use crate::tally::Tally;
use html_escape::encode_text as text;
use mode_syntax::{Lang, Msg, msg};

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

/// Each batch as its grid. One that has several columns has its statistics folded away beneath.
pub fn html(batches: &[Batch], lang: Lang) -> String {
    let is_test = !batches.iter().any(|batch| batch.info.is_comparison());
    let mut body = String::new();
    if is_test {
        let tally = Tally::of(batches);
        body += &paragraph(if tally.all_passed() { "good" } else { "bad" }, &tally.summary(), lang);
    }
    for (number, batch) in batches.iter().enumerate() {
        let started = jiff::Timestamp::from_millisecond(batch.info.started_ms).unwrap_or_default();
        let (title, started) = (text(&batch.info.title), started.strftime("%Y-%m-%d %H:%M UTC"));
        body += &format!("<h2>{title}</h2><p class=\"muted\">{started}</p>\n");
        let report = batch.info.is_comparison().then(|| GridReport::of(batch));
        if let Some(report) = &report {
            body += &format!("<p><b>{}</b></p>\n", text(report.conclusion.get(lang)));
            body.extend(report.gaps.iter().map(|gap| paragraph("bad", gap, lang)));
        }
        let cautions = report.as_ref().map_or(&batch.info.notices, |report| &report.cautions);
        body.extend(cautions.iter().map(|caution| paragraph("unsure", caution, lang)));
        body += &grid_html(batch, number, lang);
        if let Some(report) = report.filter(|report| !report.metrics.is_empty()) {
            body += &statistics_html(&report, number, lang);
        }
    }
    page(if is_test { lang.pick("测试报告", "Test report") } else { lang.pick("对比报告", "Grid report") }, &body, lang)
}

fn paragraph(tone: &str, message: &Msg, lang: Lang) -> String {
    format!("<p class=\"{tone}\">{}</p>\n", text(message.get(lang)))
}

fn statistics_html(report: &GridReport, number: usize, lang: Lang) -> String {
    let mut html = format!("<details><summary><b>{}</b></summary>\n", lang.pick("配对统计", "Paired statistics"));
    for metrics in report.metrics.chunk_by(|a, b| a.side == b.side) {
        let headings = report.headings(metrics[0].side, lang).join("<th>");
        let more = lang.pick("各用例的差值<th>结论", "Difference by case<th>Verdict");
        html += &format!("<table><tr><th>{headings}<th>{more}\n");
        html.extend(metrics.iter().map(|metric| metric_html(metric, lang)));
        html += "</table>\n";
        html.extend(metrics.iter().map(|metric| changes_html(metric, number, lang)));
    }
    html + "</details>\n"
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

/// Links to the rows of the cases that changed.
fn changes_html(metric: &Metric, number: usize, lang: Lang) -> String {
    let (gained, mut lost): (Vec<_>, Vec<_>) = metric.changes.iter().partition(|change| change.gained);
    lost.reverse();
    let own = letter(metric.side as usize);
    let words = match metric.more_is_better {
        Some(_) => [("good", msg!("{own} 更好", "Better in {own}")), ("bad", msg!("{own} 更差", "Worse in {own}"))],
        None => [("muted", msg!("{own} 更高", "Higher in {own}")), ("muted", msg!("{own} 更低", "Lower in {own}"))],
    };
    let mut html = String::new();
    for (changes, (tone, heading)) in [gained, lost].into_iter().zip(words).filter(|(changes, _)| !changes.is_empty()) {
        let (title, heading, count) = (text(metric.title.get(lang)), heading.get(lang), changes.len());
        let cut = if count > SHOWN_CHANGES {
            lang.pick("（只列出变化最大的）", " (the largest are shown)")
        } else {
            ""
        };
        html += &format!("<details><summary class=\"{tone}\">{title} · {heading}: {count}{cut}</summary>");
        for ChangedCase { order, message, a, b, .. } in changes.into_iter().take(SHOWN_CHANGES) {
            html += &format!("<div>{a} → {b} <a href=\"#case-{number}-{order}\">{}</a></div>", text(message));
        }
        html += "</details>\n";
    }
    html
}
