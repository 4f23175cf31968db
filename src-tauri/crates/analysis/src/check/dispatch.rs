//! Walks a file once, and hands each element, attribute and placeholder to the rules that want it.

use super::{AttributeCheck, Check, Context, ElementCheck, Rule};
use crate::index::Place;
use crate::schema::{ATTRIBUTES, TAG_COUNT, attribute_place};
use crate::site::{Site, Use, sites};
use crate::{Analysis, Diagnostic, Severity};
use mode_syntax::Element;
use rayon::prelude::*;
use std::sync::LazyLock;

/// The elements that a thread takes at a time.
const BATCH: usize = 256;

/// Of one element. The format has far fewer, so by then there is plenty to report.
const MAX_ATTRIBUTES: usize = 64;

type Hooks<F> = Vec<(&'static Rule, F)>;

#[derive(Default)]
struct Table {
    file: Hooks<fn(&mut Context<'_>)>,
    passed: Hooks<(Place, ElementCheck)>,
    start_tag: [Hooks<ElementCheck>; TAG_COUNT],
    contents: [Hooks<ElementCheck>; TAG_COUNT],
    /// By place in `ATTRIBUTES`.
    attribute: Vec<Hooks<AttributeCheck>>,
    foreign: Hooks<AttributeCheck>,
    site: Hooks<fn(&mut Context<'_>, &Site<'_>)>,
    placeholder: Hooks<fn(&mut Context<'_>, &Use<'_>)>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table { attribute: vec![Vec::new(); ATTRIBUTES.len()], ..Table::default() };
    for (rule, check) in Rule::all().flat_map(|rule| rule.checks.iter().map(move |check| (rule, check))) {
        match *check {
            Check::File(run) => table.file.push((rule, run)),
            Check::Passed(place, run) => table.passed.push((rule, (place, run))),
            Check::StartTag(tags, run) => tags.iter().for_each(|&tag| table.start_tag[tag as usize].push((rule, run))),
            Check::Contents(tags, run) => tags.iter().for_each(|&tag| table.contents[tag as usize].push((rule, run))),
            Check::Attribute(wants, run) => {
                let wanted = ATTRIBUTES.iter().zip(&mut table.attribute).filter(|(spec, _)| wants(spec));
                wanted.for_each(|(_, hooks)| hooks.push((rule, run)));
            }
            Check::Foreign(run) => table.foreign.push((rule, run)),
            Check::Site(run) => table.site.push((rule, run)),
            Check::Placeholder(run) => table.placeholder.push((rule, run)),
        }
    }
    table
});

impl Analysis<'_> {
    /// In the order of the text, less what is silenced.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut found = self.run_rules();
        if self.settings.is_profile_open {
            for breaking in found.iter_mut().filter(|found| found.breaks_chat()) {
                breaking.severity = breaking.severity.min(Severity::Warning);
            }
        }
        self.drop_silenced(&mut found);
        found
    }

    pub(crate) fn run_rules(&self) -> Vec<Diagnostic> {
        let count = self.document.elements().len();
        let batch = |number: usize| {
            let mut context =
                Context { file: self, rule: TABLE.file[0].0, found: Vec::new(), passed: Default::default() };
            if number == 0 {
                context.run(&TABLE.file, |context, check| check(context));
            }
            for index in number * BATCH..count.min((number + 1) * BATCH) {
                context.visit(self.document.element(index));
            }
            context.found
        };
        let batches = 0..count / BATCH + 1;
        match self.is_large() {
            true => batches.into_par_iter().with_max_len(1).flat_map_iter(batch).collect(),
            false => batches.flat_map(batch).collect(),
        }
    }
}

impl<'a> Context<'a> {
    fn run<F: Copy>(&mut self, hooks: &Hooks<F>, mut call: impl FnMut(&mut Self, F)) {
        for &(rule, check) in hooks {
            self.rule = rule;
            call(self, check);
        }
    }

    fn visit(&mut self, element: Element<'a>) {
        let (table, file, tag) = (&*TABLE, self.file, element.tag());
        let node = file.node(element);
        if node.is_damaged {
            return;
        }
        if node.place != Place::Live {
            return self.run(&table.passed, |context, (place, check)| {
                if place == node.place {
                    check(context, element);
                }
            });
        }
        self.run(&table.start_tag[tag as usize], |context, check| check(context, element));
        for attribute in element.attributes().take(MAX_ATTRIBUTES) {
            let hooks = match attribute_place(tag, attribute.kind()) {
                Some(_) if attribute.raw().trim_ascii_start().is_empty() => continue,
                Some(place) => &table.attribute[place],
                None => &table.foreign,
            };
            self.run(hooks, |context, check| check(context, element, attribute));
        }
        if node.is_torn {
            return;
        }
        self.run(&table.contents[tag as usize], |context, check| check(context, element));
        for site in sites(element) {
            self.run(&table.site, |context, check| check(context, &site));
            file.each_use(&site, |found| self.run(&table.placeholder, |context, check| check(context, found)));
        }
    }
}
