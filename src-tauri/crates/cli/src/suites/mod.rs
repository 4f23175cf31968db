//! `modectl test` and `modectl grid`, and the running of a plan that they share.

pub mod grid;
mod grid_text;
pub mod test;

use crate::output::{inert, lang, print_notice, say};
use crate::signals::interrupted;
use crate::stage_flags::StageFlags;
use indicatif::{ProgressBar, ProgressStyle};
use mode_suites::{Attempt, Batch, DEFAULT_CONCURRENCY, Plan, Selection, Status, history};
use mode_syntax::{Fault, fault, msg};
use mode_workspace::connections::{self, ModelFlags};
use mode_workspace::{StageOptions, Store, Workspace};
use std::path::PathBuf;

#[derive(clap::Args)]
struct SuiteFlags {
    /// Only the cases whose id or message contains this; may be repeated
    #[arg(long = "filter", short = 'k', value_name = "TEXT")]
    filters: Vec<String>,
    /// Only the cases with this tag; may be repeated
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// How often each case runs
    #[arg(long, value_name = "N")]
    repeat: Option<u32>,
    /// How many cases run at once
    #[arg(long, short = 'j', value_name = "N", default_value_t = DEFAULT_CONCURRENCY)]
    concurrency: usize,
    /// Keeps the results of the last such run, and runs what it left out or what erred. A lost verdict is asked for alone
    #[arg(long)]
    resume: bool,
    /// Asks the model anew, even where an earlier run has paid for the answer to the same request
    #[arg(long)]
    ask_again: bool,
    /// Prints how many live calls would be made, and makes none
    #[arg(long)]
    dry_run: bool,
    /// Prints the results as JSON
    #[arg(long)]
    json: bool,
    /// Writes a report as one HTML page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// The judge's preset or saved connection [default: the model that answers]
    #[arg(long, value_name = "NAME")]
    judge_provider: Option<String>,
    /// The judge's model
    #[arg(long, value_name = "NAME")]
    judge_model: Option<String>,
    /// The judge's endpoint
    #[arg(long, value_name = "URL")]
    judge_url: Option<String>,
    #[command(flatten)]
    stage: StageFlags,
}

impl SuiteFlags {
    fn selection(&self) -> Selection {
        Selection { filters: self.filters.clone(), tags: self.tags.clone(), ..Selection::default() }
    }

    /// What was allowed in the window for one chat is not called a thousand times unless a flag says so.
    fn options(&self, store: &Store, workspace: &Workspace) -> Result<StageOptions, Fault> {
        if self.stage.now.is_some() {
            return Err(fault!(
                "bad-flag",
                "用例自己固定时间：请在文件里写 now",
                "Scenarios pin their own clock: write now in the file"
            ));
        }
        let options = self.stage.options(store, workspace)?;
        let named_server = options.server.clone().filter(|_| self.stage.database.is_some());
        let options = match self.stage.trust || self.stage.live {
            true => options.without_server(),
            false => StageOptions { provider: options.provider.clone(), ..options.offline() },
        };
        Ok(StageOptions { server: named_server, ..options })
    }

    fn adjust(&self, plan: Plan, store: &Store) -> Result<Plan, Fault> {
        let flags = ModelFlags {
            provider: self.judge_provider.clone(),
            model: self.judge_model.clone(),
            url: self.judge_url.clone(),
        };
        let judge = match (&flags, plan.judge) {
            (ModelFlags { provider: None, url: None, model: Some(model) }, Some(answering)) => {
                Some(answering.with_model(model))
            }
            (_, answering) => connections::from_flags(store, &flags)?.or(answering),
        };
        let repeat = self.repeat.unwrap_or(plan.repeat);
        let plan = Plan { judge, repeat, concurrency: self.concurrency, ask_again: self.ask_again, ..plan };
        plan.validate().map(|()| plan)
    }

    /// Says what the plans will cost before any of them runs.
    async fn announce(&self, plans: impl IntoIterator<Item = (&str, &Plan)>, store: &Store) -> Result<(), Fault> {
        for (title, plan) in plans {
            let resumed = if self.resume { history::latest_of(store, plan)? } else { None };
            let estimate = plan.estimate(store, resumed).await?;
            let (title, cases) = (inert(title), plan.cases.len());
            let line = msg!("{title}（{cases} 个用例）", "{title} ({cases} cases)").because(&estimate.summary());
            match (self.dry_run, self.json) {
                (true, true) => crate::output::print_json(
                    &serde_json::json!({"title": title, "cases": cases, "estimate": estimate}),
                ),
                (true, false) => crate::output::print(format_args!("{}\n", say(&line))),
                (false, _) if estimate.is_live() => anstream::eprintln!("{}", say(&line)),
                (false, _) => {}
            }
            if estimate.is_live() {
                estimate.cautions.iter().for_each(print_notice);
            }
        }
        Ok(())
    }

    async fn run(&self, title: &str, plan: &Plan, store: &Store) -> Result<Batch, Fault> {
        let resumed = if self.resume { Batch::resume(plan, store)? } else { None };
        match resumed.as_ref().map(|batch| (batch.attempts.len(), batch.awaiting_verdicts())) {
            Some((kept, 0)) => print_notice(&msg!("{title}：沿用 {kept} 个结果", "{title}: {kept} results are kept")),
            Some((kept, unjudged)) => print_notice(&msg!(
                "{title}：沿用 {kept} 个结果，另有 {unjudged} 个回复只重新评审",
                "{title}: {kept} results are kept, and {unjudged} more replies only go to the judge again"
            )),
            None if self.resume => print_notice(&msg!(
                "{title}：这些文件和选项没有可续跑的记录，从头运行",
                "{title}: there is no run of these files and options to resume, so all of it runs"
            )),
            None => {}
        }
        let mut batch = resumed.map_or_else(|| Batch::start(plan, store, title, serde_json::Value::Null), Ok)?;
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len} {msg:.red} {eta}");
        let bar = ProgressBar::new(plan.attempts() as u64).with_prefix(inert(title).into_owned());
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        bar.set_position(batch.attempts.len() as u64);
        let mut failed = 0;
        let report = |new: &[Attempt]| {
            failed += new.iter().filter(|attempt| attempt.status != Status::Passed).count();
            if failed > 0 {
                bar.set_message(format!("{failed} {}", lang().pick("未通过", "not passed")));
            }
            bar.inc(new.len() as u64);
        };
        let result = batch.run(plan, store, report, interrupted()).await;
        bar.finish_and_clear();
        if let Some(fault) = store.failure() {
            let consequence = msg!(
                "{title}：结果没有全部保存，--resume、--failed 和窗口里都看不到它们",
                "{title}: the results were not all stored, so --resume, --failed and the window will not see them"
            );
            print_notice(&consequence.because(&fault.message));
        } else if result.is_ok() && batch.attempts.len() < plan.attempts() {
            print_notice(&msg!(
                "已中断。结果已保留，可用 --resume 继续",
                "Interrupted. The results are kept: go on with --resume"
            ));
        }
        if batch.attempts.iter().any(|attempt| attempt.kept > 0) {
            print_notice(&msg!(
                "{title}：请求相同时沿用了已付费的回答。要重新问模型，请加上 --ask-again",
                "{title}: answers that were paid for before were used for the same requests. To ask the model anew, give --ask-again"
            ));
        }
        result.map(|()| batch)
    }
}
