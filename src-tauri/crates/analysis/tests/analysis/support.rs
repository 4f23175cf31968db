use mode_analysis::{Analysis, Diagnostic, Settings, Severity};
use mode_sql::{Column, Schema, Table, Type};
use mode_syntax::{Lang, ProfileId, Project, SourceFile, edge};

/// A correct file that uses most of the format.
pub const SAMPLE: &str = include_str!("sample.xml");

pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

/// A sample of one pasted table.
fn cities() -> Schema {
    let columns = ["CITY_ID", "CITY_NAME"].map(|name| Column::new(name, Type::Text)).into();
    Schema { tables: vec![Table { name: "CITY".into(), columns, has_every_column: false }] }
}

/// Puts around a piece of a file the elements that it needs.
pub fn whole(piece: &str) -> String {
    let name: String = piece.chars().skip(1).take_while(char::is_ascii_alphabetic).collect();
    let (open, close) = match name.as_str() {
        "modes" => return piece.into(),
        _ if piece.starts_with("<?xml") => return piece.into(),
        "" | "mode" | "routerMode" | "common" => ("<modes>", "</modes>"),
        "prompt" => ("<step name=\"s\"><prompts>", "</prompts></step>"),
        "api" => ("<apis>", "</apis>"),
        "tool" => ("<tools>", "</tools>"),
        "sql" => ("<sqls>", "</sqls>"),
        "paramCheck" => ("<paramChecks>", "</paramChecks>"),
        "welcome" | "complete" => ("<ui>", "</ui>"),
        "header" => ("<headers>", "</headers>"),
        "field" => ("<form>", "</form>"),
        "headers" | "form" | "body" => ("<api name=\"a\" url=\"/a\" method=\"post\">", "</api>"),
        _ => ("<mode name=\"m\" description=\"d\">", "</mode>"),
    };
    whole(&format!("{open}\n{piece}\n{close}"))
}

pub struct Fixture {
    pub project: Project,
    pub settings: Settings,
    /// Where the text had a `|`.
    pub cursor: usize,
}

impl Fixture {
    /// A text that declares GBK is saved in it first.
    pub fn new(piece: &str) -> Self {
        let text = whole(piece);
        let encoding = if text.contains("encoding=\"GBK\"") { "GBK" } else { "UTF-8" };
        let bytes = edge::encode(&text, edge::FileFormat { encoding, ..Default::default() }).unwrap();
        Self::of(SourceFile::new("a.xml", edge::decode(bytes).unwrap()), 0)
    }

    pub fn verbatim(text: &str) -> Self {
        Self::of(SourceFile::from_text("a.xml", text), 0)
    }

    /// The sample, with `|` for the cursor in what replaces a part of it.
    pub fn edited(part: &str, typed: &str) -> Self {
        assert!(SAMPLE.contains(part), "the sample has no {part}");
        let text = SAMPLE.replacen(part, typed, 1);
        Self::of(SourceFile::from_text("a.xml", text.replacen('|', "", 1)), text.find('|').unwrap_or_default())
    }

    /// The sample, with the cursor at the `|` in a part of it.
    pub fn at(part: &str) -> Self {
        Self::edited(&part.replace('|', ""), part)
    }

    fn of(file: SourceFile, cursor: usize) -> Self {
        Self {
            project: Project::of(file),
            settings: Settings { schema: cities().into(), ..Settings::default() },
            cursor,
        }
    }

    /// Another text, in the same encoding and under the same profile.
    pub fn retyped(&self, text: String) -> Self {
        let file = SourceFile::new("a.xml", edge::Decoded { text, format: self.file().format });
        Self::of(file, 0).under(self.settings.profile)
    }

    pub fn under(mut self, profile: ProfileId) -> Self {
        self.settings.profile = profile;
        self
    }

    pub fn beside(mut self, name: &str, piece: &str) -> Self {
        self.project.set(SourceFile::from_text(name, whole(piece)).into());
        self
    }

    pub fn file(&self) -> &SourceFile {
        &self.project.files[0]
    }

    pub fn text(&self) -> &str {
        self.file().document.text()
    }

    pub fn analysis(&self) -> Analysis<'_> {
        Analysis::new(self.file(), &self.project, &self.settings)
    }

    pub fn found(&self, rule: &str) -> Vec<Diagnostic> {
        self.analysis().diagnostics().into_iter().filter(|found| found.rule == rule).collect()
    }

    /// What a rule underlines.
    pub fn underlined(&self, rule: &str) -> Vec<&str> {
        self.found(rule).iter().map(|found| &self.text()[found.span.range()]).collect()
    }

    /// The rules of the errors and warnings.
    pub fn problems(&self) -> Vec<&'static str> {
        let all = self.analysis().diagnostics().into_iter();
        all.filter(|found| found.severity != Severity::Hint).map(|found| found.rule).collect()
    }

    pub fn fixed(&self) -> String {
        mode_analysis::apply(self.text(), &mode_analysis::fix_all(self.file(), &self.project, &self.settings))
    }
}

/// Each template in each language, as a file whose mode has this name.
pub fn template_files(name: &str) -> Vec<String> {
    let templates = mode_analysis::templates().iter();
    templates.flat_map(|template| [Lang::Zh, Lang::En].map(|lang| template.new_file(name, lang))).collect()
}
