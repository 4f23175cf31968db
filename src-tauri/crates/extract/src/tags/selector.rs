//! Selectors in jsoup's dialect, which is not quite CSS: it has `:contains`, `:eq` and `[n=1]`, and ignores letter case.

use mode_syntax::{Fault, Msg, msg};
use regex::Regex;

const MAX_NESTING: usize = 16;

/// Alternatives, each a chain of steps.
#[derive(Clone, Debug)]
pub struct Selector(pub(super) Vec<Vec<Step>>);

#[derive(Clone, Debug)]
pub(super) struct Step {
    /// How it relates to the step before, or for the first step to the element searched.
    pub combinator: Option<Combinator>,
    pub tests: Vec<Test>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Combinator {
    Descendant,
    Child,
    Next,
    Later,
}

#[derive(Clone, Debug)]
pub(super) enum Test {
    Any,
    Name(String),
    /// `*|name`.
    LocalName(String),
    Id(String),
    Class(String),
    AttributePrefix(String),
    Attribute(String, Option<Pattern>),
    Text(TextOf, Pattern),
    Has(Selector),
    Is(Selector),
    Not(Selector),
    /// The position among siblings, from 1, is `step * n + offset` for some `n` from 0.
    Nth {
        step: i64,
        offset: i64,
        from_end: bool,
        of_type: bool,
    },
    Empty,
    Root,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum TextOf {
    All,
    Own,
    Whole,
    WholeOwn,
    Data,
}

/// All but `Exact` and `Regex` hold lower case, and ignore letter case.
#[derive(Clone, Debug)]
pub(super) enum Pattern {
    Equals(String),
    Differs(String),
    Starts(String),
    Ends(String),
    Contains(String),
    Exact(String),
    Regex(Regex),
}

type Parsed<T> = Result<T, Msg>;

impl Selector {
    pub fn parse(selector: &str) -> Result<Self, Fault> {
        Parser { rest: selector, nesting: 0 }.list().map_err(|cause| {
            Fault::new(
                "bad-selector",
                msg!("无法解析选择器“{selector}”", "Cannot read the selector \"{selector}\"").because(&cause),
            )
        })
    }

    /// The tag names that it mentions, in lower case.
    pub fn tag_names(&self) -> Vec<&str> {
        let names = self.0.iter().flatten().flat_map(|step| &step.tests).flat_map(|test| match test {
            Test::Name(name) => vec![name.as_str()],
            Test::Has(inner) | Test::Is(inner) => inner.tag_names(),
            _ => Vec::new(),
        });
        names.collect()
    }
}

struct Parser<'a> {
    rest: &'a str,
    nesting: usize,
}

impl<'a> Parser<'a> {
    fn list(&mut self) -> Parsed<Selector> {
        let mut alternatives = vec![self.chain()?];
        while self.eat(",") {
            alternatives.push(self.chain()?);
        }
        Ok(Selector(alternatives))
    }

    fn chain(&mut self) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        loop {
            self.rest = self.rest.trim_start();
            if !steps.is_empty() && (self.rest.is_empty() || self.rest.starts_with(',')) {
                return Ok(steps);
            }
            let written = [(">", Combinator::Child), ("+", Combinator::Next), ("~", Combinator::Later)]
                .into_iter()
                .find_map(|(sign, combinator)| self.eat(sign).then_some(combinator));
            self.rest = self.rest.trim_start();
            let mut tests = Vec::new();
            while tests.is_empty() || self.rest.starts_with(|c: char| !c.is_whitespace() && !",>+~".contains(c)) {
                self.test(&mut tests)?;
            }
            let combinator = written.or((!steps.is_empty()).then_some(Combinator::Descendant));
            steps.push(Step { combinator, tests });
        }
    }

    fn test(&mut self, tests: &mut Vec<Test>) -> Parsed<()> {
        let test = if self.eat("#") {
            Test::Id(self.word("")?)
        } else if self.eat(".") {
            Test::Class(self.word("")?)
        } else if self.eat("*|") {
            Test::LocalName(self.word("")?.to_lowercase())
        } else if self.eat("*") {
            Test::Any
        } else if self.rest.starts_with('[') {
            attribute(self.bracketed('[', ']')?)?
        } else if self.eat(":") {
            let name = self.word("")?;
            if let Some(of_type) = [("only-child", false), ("only-of-type", true)].iter().find(|only| only.0 == name) {
                tests.extend([false, true].map(|from_end| Test::Nth {
                    step: 0,
                    offset: 1,
                    from_end,
                    of_type: of_type.1,
                }));
                return Ok(());
            }
            self.pseudo(&name)?
        } else {
            Test::Name(self.word("|")?.to_lowercase().replace('|', ":"))
        };
        tests.push(test);
        Ok(())
    }

    fn pseudo(&mut self, name: &str) -> Parsed<Test> {
        let (from_end, of_type) = (name.contains("last"), name.ends_with("of-type"));
        let nth = |step, offset| Test::Nth { step, offset, from_end, of_type };
        Ok(match name {
            "first-child" | "last-child" | "first-of-type" | "last-of-type" => nth(0, 1),
            "nth-child" | "nth-last-child" | "nth-of-type" | "nth-last-of-type" => {
                let (step, offset) = formula(self.argument()?)?;
                nth(step, offset)
            }
            "eq" => nth(0, number(self.argument()?)? + 1),
            "lt" => nth(-1, number(self.argument()?)?),
            "gt" => nth(1, number(self.argument()?)? + 2),
            "empty" => Test::Empty,
            "root" => Test::Root,
            "has" => Test::Has(self.inner()?),
            "is" => Test::Is(self.inner()?),
            "not" => Test::Not(self.inner()?),
            "contains" => Test::Text(TextOf::All, self.loose_text()?),
            "containsOwn" => Test::Text(TextOf::Own, self.loose_text()?),
            "containsData" => Test::Text(TextOf::Data, self.loose_text()?),
            "containsWholeText" => Test::Text(TextOf::Whole, Pattern::Exact(unescape(self.argument()?))),
            "containsWholeOwnText" => Test::Text(TextOf::WholeOwn, Pattern::Exact(unescape(self.argument()?))),
            "matches" => Test::Text(TextOf::All, regex(self.argument()?)?),
            "matchesOwn" => Test::Text(TextOf::Own, regex(self.argument()?)?),
            "matchesWholeText" => Test::Text(TextOf::Whole, regex(self.argument()?)?),
            "matchesWholeOwnText" => Test::Text(TextOf::WholeOwn, regex(self.argument()?)?),
            _ => return Err(msg!("不支持 :{name}", ":{name} is not supported")),
        })
    }

    fn loose_text(&mut self) -> Parsed<Pattern> {
        let text = unescape(self.argument()?).to_lowercase();
        Ok(Pattern::Contains(text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")))
    }

    fn inner(&mut self) -> Parsed<Selector> {
        if self.nesting == MAX_NESTING {
            return Err(msg!("嵌套超过 {MAX_NESTING} 层", "it nests more than {MAX_NESTING} deep"));
        }
        Parser { rest: self.argument()?, nesting: self.nesting + 1 }.list()
    }

    fn argument(&mut self) -> Parsed<&'a str> {
        let argument = if self.rest.starts_with('(') { self.bracketed('(', ')')? } else { "" };
        if argument.is_empty() {
            Err(msg!("缺少括号里的参数", "an argument in brackets is missing"))
        } else {
            Ok(argument)
        }
    }

    fn bracketed(&mut self, open: char, close: char) -> Parsed<&'a str> {
        let (mut depth, mut quote, mut escaped) = (0, None, false);
        for (at, c) in self.rest.char_indices() {
            match c {
                _ if escaped => {}
                '"' | '\'' if quote.is_none_or(|quote| quote == c) => quote = quote.xor(Some(c)),
                _ if quote.is_some() => {}
                _ if c == open => depth += 1,
                _ if c == close => depth -= 1,
                _ => {}
            }
            escaped = c == '\\' && !escaped;
            if depth == 0 {
                let inside = &self.rest[1..at];
                self.rest = &self.rest[at + 1..];
                return Ok(inside);
            }
        }
        Err(msg!("{open} 没有闭合", "{open} is never closed"))
    }

    fn word(&mut self, also: &str) -> Parsed<String> {
        let mut escaped = false;
        let end = self.rest.find(|c: char| {
            let part = escaped || c.is_alphanumeric() || "-_\\".contains(c) || also.contains(c);
            escaped = c == '\\' && !escaped;
            !part
        });
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        match (word, rest.chars().next()) {
            ("", None) => Err(msg!("缺少标签名", "a name is missing")),
            ("", Some(c)) => Err(msg!("这里不能出现“{c}”", "\"{c}\" cannot stand there")),
            _ => Ok(unescape(word)),
        }
    }

    fn eat(&mut self, sign: &str) -> bool {
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }
}

fn attribute(inside: &str) -> Parsed<Test> {
    let Some((left, value)) = inside.split_once('=') else {
        return match inside.trim().to_lowercase() {
            name if name.is_empty() => Err(msg!("缺少属性名", "an attribute name is missing")),
            name if name == "*" || name.starts_with('^') => Ok(Test::AttributePrefix(name[1..].to_owned())),
            name => Ok(Test::Attribute(name, None)),
        };
    };
    let unquoted = ['"', '\''].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote));
    let lower = unquoted.unwrap_or(value).to_lowercase();
    let pattern = match left.chars().last() {
        Some('!') => Pattern::Differs(lower.trim().to_owned()),
        Some('^') => Pattern::Starts(lower),
        Some('$') => Pattern::Ends(lower),
        Some('*') => Pattern::Contains(lower.trim().to_owned()),
        Some('~') => regex(value)?,
        _ => Pattern::Equals(lower.trim().to_owned()),
    };
    Ok(Test::Attribute(left.trim_end_matches(['!', '^', '$', '*', '~']).trim().to_owned(), Some(pattern)))
}

fn formula(text: &str) -> Parsed<(i64, i64)> {
    let text = text.to_ascii_lowercase().replace(' ', "");
    match (text.as_str(), text.split_once('n')) {
        ("odd", _) => Ok((2, 1)),
        ("even", _) => Ok((2, 0)),
        (offset, None) => Ok((0, number(offset)?)),
        (_, Some((step, offset))) => {
            // jsoup 1.17.2 reads `-n` as `n`.
            let step = if matches!(step, "" | "+" | "-") { 1 } else { number(step)? };
            Ok((step, if offset.is_empty() { 0 } else { number(offset)? }))
        }
    }
}

fn number(text: &str) -> Parsed<i64> {
    text.trim().parse::<i32>().map(i64::from).map_err(|_| msg!("“{text}”不是整数", "\"{text}\" is not a whole number"))
}

fn regex(pattern: &str) -> Parsed<Pattern> {
    Regex::new(pattern).map(Pattern::Regex).map_err(Msg::verbatim)
}

fn unescape(text: &str) -> String {
    text.split("\\\\").map(|part| part.replace('\\', "")).collect::<Vec<_>>().join("\\")
}
