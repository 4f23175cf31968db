//! The commentary on placeholders: where the library would have put something else.

use super::fill::{Subject, Treatment};
use super::{Place, ValueSource, Values};
use crate::event::Finding;
use mode_syntax::{Builtin, Difference, Names, ProfileId, msg};

impl Values {
    pub(super) fn contrast_with_library(&mut self, subject: &Subject<'_>, ours: &[Treatment]) {
        let text = subject.text;
        for theirs in self.treatments(subject, ProfileId::EmpScriptAi) {
            let index = ours.binary_search_by_key(&theirs.span.start, |treatment| treatment.span.start);
            let own = index.ok().map(|index| &ours[index]);
            let stretch = own.map_or(theirs.span, |own| own.span.cover(theirs.span));
            let result = |treatment: Option<&Treatment>, profile| {
                let replaced = treatment.and_then(|t| {
                    Some(t.replacement(profile)?.to_owned() + &text[t.span.end as usize..stretch.end as usize])
                });
                replaced.unwrap_or_else(|| text[stretch.range()].into())
            };
            let (here, there) = (result(own, self.profile), result(Some(&theirs), ProfileId::EmpScriptAi));
            // Servers take a doubled slash in a path for one.
            let doubles_slash = subject.place == Place::Url && text[stretch.end as usize..].starts_with('/');
            if here == there || (doubles_slash && there.strip_suffix('/') == Some(&here)) {
                continue;
            }
            let written = &text[theirs.span.range()];
            let shown: String = self.secrets.mask(&there).chars().take(60).collect();
            let message = match (theirs.eligible, &theirs.found.value) {
                (false, _) => msg!("Java 库不会替换这里的 {written}。", "The library does not replace {written} here."),
                (true, None) => {
                    msg!("Java 库会删除 {written}：它没有值。", "The library removes {written}: it has no value there.")
                }
                (true, Some(_)) => {
                    msg!("Java 库会把 {written} 换成“{shown}”。", "The library puts \"{shown}\" for {written}.")
                }
            };
            let builtin = Builtin::find(&theirs.found.name, Names::Exact);
            let difference = match own {
                _ if matches!(subject.place, Place::Body(_)) => Difference::Body,
                Some(own)
                    if own.eligible
                        && own.span == theirs.span
                        && [own, &theirs].iter().any(|it| it.found.source == Some(ValueSource::Saved)) =>
                {
                    Difference::SavedParams
                }
                Some(own) if own.eligible && theirs.eligible && builtin.is_some() => Difference::Builtins,
                Some(own) if own.eligible && own.span != theirs.span && own.found.value.is_some() => {
                    Difference::PlaceholderNames
                }
                _ if theirs.eligible && theirs.found.value.is_none() => Difference::UndefinedPlaceholder,
                Some(own) if own.eligible && theirs.eligible => Difference::PlaceholderNames,
                _ => Difference::PromptPlaceholders,
            };
            let finding = Finding::new("placeholder-differs", message, (subject.loc)(theirs.span)).about(difference);
            self.note_finding(Finding { hypothetical: true, ..finding });
        }
    }
}
