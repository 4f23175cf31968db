//! The answer's prompt: the template that suits the evidence, with the passages that fit the budgets.

use crate::guard::{cut, shortened};
use crate::passage::Passage;
use crate::stage::{Datum, Stage, note, table};
use crate::step::Answer;
use mode_engine::{Note, Origin, Traced};
use mode_sql::SqlValue;
use mode_syntax::{Fault, Lang, Msg, Span, estimate_tokens, msg};
use serde_json::Value;

impl Stage<'_> {
    pub(crate) async fn answer(&mut self, options: &Answer) -> Result<Datum, Fault> {
        let mut ranked = self.material.passages.clone();
        ranked.sort_by(|left, right| left.is_web().cmp(&right.is_web()).then(right.score.total_cmp(&left.score)));
        let (level, label, file) = match ranked.first() {
            None => ("none", msg!("没有证据", "No evidence"), options.none.as_ref()),
            Some(best) if !best.is_web() && best.score >= options.good_score => {
                ("good", msg!("证据充分", "Good evidence"), None)
            }
            Some(_) => ("weak", msg!("证据不足", "Weak evidence"), options.weak.as_ref()),
        };
        let file = file.unwrap_or(&options.good);
        self.material.results.insert("evidence".into(), Value::from(level).into());
        let title = label.because(&Msg::verbatim(file));
        let id = self.host.begin_note(note("evidence", title.clone())).await?;
        let best = ranked.first().map_or(SqlValue::Null, Passage::shown_score);

        let (template, lang) = (self.template_with(file, "passages")?, self.lang());
        let (mut kept, mut dropped) = within_budget(ranked, options.context_tokens, lang);
        let render = |kept: &[Passage]| template.render(&[("passages", lay_out(kept, lang))]);
        let mut prompt = render(&kept);
        while tokens(&prompt) > options.max_tokens && kept.len() > 1 {
            dropped.extend(kept.pop().map(|passage| (passage, "max_tokens")));
            prompt = render(&kept);
        }
        self.fit_ceiling(&mut prompt, options.max_tokens);
        self.show_dropped(&dropped).await?;

        self.material.numbered.clear();
        for (number, passage) in (1..).zip(kept) {
            let label = |lang| format!("[{number}] {}", passage.label(lang));
            let text = Some(Traced::new(&passage.text, passage.origin.clone()));
            let event = self
                .note(Note { text, loc: passage.loc(), ..note("passage", Msg::new(label(Lang::Zh), label(Lang::En))) })
                .await?;
            self.material.numbered.push((passage, event));
        }
        let numbered = &self.material.numbered;
        let row = |(number, (passage, _)): (i64, &(Passage, _))| {
            vec![number.into(), passage.kind().into(), passage.label(lang).into(), passage.shown_score()]
        };
        let (size, ceiling, needed) = (tokens(&prompt), options.max_tokens, options.good_score);
        let best = if best.is_null() { "–".to_owned() } else { best.to_string() };
        let account = Note {
            facts: vec![
                (
                    msg!("最高得分", "Best score"),
                    msg!("{best}（达到 {needed} 为充分）", "{best} ({needed} counts as good)"),
                ),
                (msg!("提示词 token", "Prompt tokens"), Msg::verbatim(format!("{size} / {ceiling}"))),
            ],
            rows: table(&["n", "kind", "source", "score"], (1..).zip(numbered).map(row)),
            links: numbered.iter().map(|(_, event)| Some(*event)).collect(),
            loc: template.start(),
            ..note("evidence", title)
        };
        self.host.end_note(id, account).await?;
        Ok(prompt.into())
    }

    /// Shortens the longest values in turn. The template's own words are never cut.
    fn fit_ceiling(&mut self, prompt: &mut Traced, ceiling: usize) {
        let size = tokens(prompt);
        if size <= ceiling {
            return;
        }
        let reason = msg!(
            "提示词约有 {size} 个 token，超过上限 {ceiling}",
            "The prompt had about {size} tokens, over its ceiling of {ceiling}"
        );
        while let Some(excess) = tokens(prompt).checked_sub(ceiling).filter(|excess| *excess > 0) {
            let values = prompt.0.iter().enumerate().filter(|(_, piece)| {
                matches!(piece.origin, Origin::Slot { .. } | Origin::History { .. } | Origin::Tool { .. })
                    && piece.text.len() > 60
            });
            let Some((at, longest)) = values.max_by_key(|(_, piece)| piece.text.len()) else { break };
            let length = longest.text.chars().count();
            let keep = length.saturating_sub(4 * excess).max(length / 2);
            let shorter = shortened(&longest.text, keep, longest.origin.clone(), reason.clone());
            prompt.0.splice(at..=at, shorter.0);
        }
        self.finding("over-budget", reason, None);
    }

    async fn show_dropped(&mut self, dropped: &[(Passage, &str)]) -> Result<(), Fault> {
        let count = dropped.len();
        if count > 0 {
            let row = |(passage, budget): &(Passage, &str)| {
                vec![
                    passage.label(Lang::En).into(),
                    passage.shown_score(),
                    (*budget).into(),
                    passage.text.as_str().into(),
                ]
            };
            let title = msg!("超出预算，丢弃或截断了 {count} 段", "The budget dropped or cut {count} passage(s)");
            self.note(Note {
                rows: table(&["source", "score", "budget", "dropped text"], dropped.iter().map(row)),
                ..note("budget", title)
            })
            .await?;
        }
        Ok(())
    }
}

fn tokens(text: &Traced) -> usize {
    estimate_tokens(&text.to_string())
}

/// Best first. The best passage is cut rather than dropped, so that evidence never turns into none.
fn within_budget(ranked: Vec<Passage>, budget: usize, lang: Lang) -> (Vec<Passage>, Vec<(Passage, &'static str)>) {
    let (mut kept, mut dropped, mut left) = (Vec::new(), Vec::new(), budget);
    for mut passage in ranked {
        let cost = estimate_tokens(&passage.text) + estimate_tokens(&passage.label(lang));
        if cost > left && !kept.is_empty() {
            dropped.push((passage, "context_tokens"));
            continue;
        }
        if cost > left {
            let end = cut(&passage.text, (passage.text.chars().count() * left / cost).max(1)).len();
            dropped.push((Passage { text: passage.text.split_off(end), ..passage.clone() }, "context_tokens"));
            if let Origin::Source { loc } = &mut passage.origin {
                loc.span = loc.span.slice(Span::new(0, end));
            }
        }
        left = left.saturating_sub(cost);
        kept.push(passage);
    }
    (kept, dropped)
}

/// `passages` has those of the knowledge base first.
fn lay_out(passages: &[Passage], lang: Lang) -> Traced {
    let first_web = passages.iter().position(Passage::is_web);
    let mut blocks = Vec::new();
    for (index, passage) in passages.iter().enumerate() {
        let mut block = Traced::default();
        if first_web == Some(index) {
            block.push_wording(if index > 0 { "---\n\n" } else { "" });
            block.push_wording(lang.pick(
                "### 来自网络（未经审核，可能有误）\n\n",
                "### From the web (unreviewed, and possibly wrong)\n\n",
            ));
        } else if index == 0 && first_web.is_some() {
            block.push_wording(lang.pick("### 来自知识库\n\n", "### From the knowledge base\n\n"));
        }
        block.push_wording(format!("[{}] {}\n", index + 1, passage.label(lang)));
        block.push(&passage.text, passage.origin.clone());
        blocks.push(block);
    }
    Traced::join(blocks, "\n\n")
}
