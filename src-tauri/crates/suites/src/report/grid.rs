//! The grid of an HTML report: cases down, columns across, with the counts at their heads.

use crate::batch::Batch;
use crate::grid::{Agreement, ColumnTotals, Row, Table, cell_of, letter};
use crate::outcome::{Attempt, CaseResult, Status};
use html_escape::encode_text as text;
use mode_extract::reply_html;
use mode_syntax::Lang;

/// `number` tells the grids of one page apart.
pub(super) fn grid_html(batch: &Batch, number: usize, lang: Lang) -> String {
    let mut table = Table::new(&batch.info);
    let mut rows: Vec<_> =
        batch.started_cases().filter_map(|case| Some((table.add(case.attempts)?, case.attempts))).collect();
    rows.sort_by_key(|(row, _)| row.agreement == Agreement::Passed);

    let mut html = format!("<div class=\"grid\">{}<table><thead><tr><th>", filters(&rows, number, lang));
    for (index, side) in batch.info.sides.iter().enumerate() {
        let name = match batch.info.is_comparison() {
            true => format!("{} {} ", letter(index), text(side.title().get(lang))),
            false => String::new(),
        };
        html += &format!("<th>{name}<span class=\"muted\">{}</span>", text(side.answerer().get(lang)));
    }
    html += &totals_html(&table.columns, lang);
    html += "<tbody>\n";
    for (row, attempts) in &rows {
        html += &format!(
            "<tr class=\"{}\" id=\"case-{number}-{}\"><th><pre>{}</pre><span class=\"muted\">{}</span>",
            class_of(row.agreement),
            row.order,
            text(&attempts[0].message),
            text(&row.case)
        );
        for (side, status) in (0..).zip(&row.cells) {
            html += "<td>";
            if status.is_some() {
                html += &cell_html(CaseResult { attempts: &cell_of(attempts, side), repeat: batch.info.repeat }, lang);
            }
        }
        html += "\n";
    }
    html + "</table></div>\n"
}

fn class_of(agreement: Agreement) -> &'static str {
    match agreement {
        Agreement::Passed => "passed",
        Agreement::Failed => "failed",
        Agreement::Disagree => "disagree",
        Agreement::Error => "error",
    }
}

/// Radio buttons, which the stylesheet turns into filters.
fn filters(rows: &[(Row, &[Attempt])], number: usize, lang: Lang) -> String {
    let choice = |value: &str, word: &str, count: usize| {
        let checked = if value == "all" { " checked" } else { "" };
        format!("<label><input type=\"radio\" name=\"only-{number}\" value=\"{value}\"{checked}>{word} {count}</label>")
    };
    let mut html = choice("all", lang.pick("全部", "All"), rows.len());
    for (agreement, word) in [
        (Agreement::Disagree, lang.pick("有分歧", "Disagree")),
        (Agreement::Failed, lang.pick("全失败", "All fail")),
        (Agreement::Error, lang.pick("未能判定", "Undecided")),
    ] {
        let count = rows.iter().filter(|(row, _)| row.agreement == agreement).count();
        html.extend((count > 0).then(|| choice(class_of(agreement), word, count)));
    }
    format!("<p>{html}</p>")
}

fn totals_html(columns: &[ColumnTotals], lang: Lang) -> String {
    let line = |(title, figures): (mode_syntax::Msg, Vec<String>)| {
        format!("<tr><th>{}<td>{}\n", text(title.get(lang)), figures.join("<td>"))
    };
    super::totals_lines(columns, lang).into_iter().map(line).collect()
}

fn cell_html(cell: CaseResult<'_>, lang: Lang) -> String {
    let (tone, word) = match cell.status() {
        Status::Passed => ("good", lang.pick("通过", "passed")),
        Status::Failed => ("bad", lang.pick("失败", "failed")),
        Status::Error => ("unsure", lang.pick("出错", "error")),
    };
    let attempt = cell.telling();
    let mut facts = vec![format!("{}{} tokens", if attempt.tokens_estimated { "≈" } else { "" }, attempt.tokens)];
    facts.extend(attempt.cost.map(|cost| format!("{} {cost:.5}", lang.pick("费用", "cost"))));
    facts.extend(cell.repeats().map(|repeats| repeats.get(lang).to_owned()));
    let mut html = format!("<b class=\"{tone}\">{word}</b> <span class=\"muted\">{}</span>", facts.join(" · "));
    html += &attempt_html(attempt, lang);
    if cell.attempts.len() > 1 {
        let others = cell.attempts.iter().filter(|other| other.repeat != attempt.repeat);
        let others: String = others.map(|other| format!("<hr>{}", attempt_html(other, lang))).collect();
        html += &format!("<details><summary>{}</summary>{others}</details>", lang.pick("其他几次", "The other runs"));
    }
    html
}

fn attempt_html(attempt: &Attempt, lang: Lang) -> String {
    let mut html = String::new();
    for miss in &attempt.misses {
        let tone = if miss.undecided { "unsure" } else { "bad" };
        html += &format!("<pre class=\"{tone}\">{}</pre>", text(&miss.line(lang)));
        let diff = miss.diff();
        html.extend((!diff.is_empty()).then(|| format!("<pre>{}</pre>", text(&diff.join("\n")))));
    }
    html += &format!("<div class=\"reply\">{}</div>", reply_html(&attempt.reply));
    for score in &attempt.scores {
        let value = score.value.map_or("–".into(), |value| value.to_string());
        let scripted = if score.scripted { lang.pick("（模拟评审）", " (scripted)") } else { "" };
        let (metric, reason) = (text(&score.metric), text(score.reason.get(lang)));
        html += &format!("<pre class=\"muted\">{metric} {value}{scripted} {reason}</pre>");
    }
    html
}
