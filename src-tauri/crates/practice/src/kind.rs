//! Which of its kinds a step is.

use crate::step::*;
use indexmap::IndexMap;
use mode_syntax::{Fault, fault};

#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
    Steps(&'a [Step]),
    Run(&'a str),
    Text(&'a str),
    Template(&'a str),
    Script(&'a str),
    Extract(&'a str),
    Ask(&'a Ask),
    Parse(&'a Parse),
    Signals(&'a Signals),
    Search(&'a Search),
    ToolLoop(&'a ToolLoop),
    Answer(&'a Answer),
    Cite(&'a str),
    Recall(&'a str),
    Remember(&'a Remember),
    Profile(&'a Profile),
    Screen(&'a Screen),
    Cap(&'a Cap),
    Tool(&'a Named),
    Query(&'a Named),
    Insert(&'a Insert),
    Save(&'a IndexMap<String, String>),
    Warn(&'a str),
}

impl Step {
    fn kinds(&self) -> [(&'static str, Option<Kind<'_>>); 23] {
        [
            ("steps", self.steps.as_deref().map(Kind::Steps)),
            ("run", self.run.as_deref().map(Kind::Run)),
            ("text", self.text.as_deref().map(Kind::Text)),
            ("template", self.template.as_deref().map(Kind::Template)),
            ("script", self.script.as_deref().map(Kind::Script)),
            ("extract", self.extract.as_deref().map(Kind::Extract)),
            ("ask", self.ask.as_ref().map(Kind::Ask)),
            ("parse", self.parse.as_ref().map(Kind::Parse)),
            ("signals", self.signals.as_ref().map(Kind::Signals)),
            ("search", self.search.as_ref().map(Kind::Search)),
            ("tool_loop", self.tool_loop.as_ref().map(Kind::ToolLoop)),
            ("answer", self.answer.as_ref().map(Kind::Answer)),
            ("cite", self.cite.as_deref().map(Kind::Cite)),
            ("recall", self.recall.as_deref().map(Kind::Recall)),
            ("remember", self.remember.as_ref().map(Kind::Remember)),
            ("profile", self.profile.as_ref().map(Kind::Profile)),
            ("screen", self.screen.as_ref().map(Kind::Screen)),
            ("cap", self.cap.as_ref().map(Kind::Cap)),
            ("tool", self.tool.as_ref().map(Kind::Tool)),
            ("query", self.query.as_ref().map(Kind::Query)),
            ("insert", self.insert.as_ref().map(Kind::Insert)),
            ("save", self.save.as_ref().map(Kind::Save)),
            ("warn", self.warn.as_deref().map(Kind::Warn)),
        ]
    }

    /// The keys that say what a step does. A script has a function for each.
    pub fn kind_names() -> impl Iterator<Item = &'static str> {
        Self::default().kinds().map(|(name, _)| name).into_iter()
    }

    pub(crate) fn kind(&self) -> Result<(&'static str, Kind<'_>), Fault> {
        let mut given = self.kinds().into_iter().filter_map(|(name, kind)| Some((name, kind?)));
        match (given.next(), given.next()) {
            (Some(only), None) => Ok(only),
            (Some((first, _)), Some((second, _))) => Err(fault!(
                "bad-stand-in",
                "一个步骤不能同时有 {first} 和 {second}；请把它们分开写在 steps 里",
                "One step cannot have both {first} and {second}; list them one after the other in steps"
            )),
            (None, _) => {
                let kinds = Self::kind_names().collect::<Vec<_>>().join(", ");
                Err(fault!(
                    "bad-stand-in",
                    "这个步骤没有说明要做什么，应有其中之一：{kinds}",
                    "The step does nothing; it needs one of: {kinds}"
                ))
            }
        }
    }

    /// This step and all those inside it.
    pub(crate) fn flattened(&self) -> Vec<&Step> {
        std::iter::once(self).chain(self.steps.iter().flatten().flat_map(Step::flattened)).collect()
    }
}
