//! From a tag's text to a typed value. The generated Java uses the same patterns.

use super::FieldType;
use mode_syntax::{Msg, msg};
use regex::Regex;
use serde_json::Value;
use std::sync::LazyLock;

pub(super) const INT: &str = "[+-]?([0-9]+|[0-9]{1,3}(,[0-9]{3})+)";
pub(super) const NUMBER: &str = r"[¥￥$€£]? ?([+-]?([0-9]+|[0-9]{1,3}(,[0-9]{3})+)(\.[0-9]+)?) ?元?";
pub(super) const DATE: &str = "([0-9]{4}) ?[-/.年] ?([0-9]{1,2}) ?[-/.月] ?([0-9]{1,2}) ?日?";
pub(super) const TRUE: &str = "(?i)true|yes|y|1|是";
pub(super) const FALSE: &str = "(?i)false|no|n|0|否";

static PATTERNS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [INT, NUMBER, DATE, TRUE, FALSE].map(|pattern| Regex::new(&format!("^(?:{pattern})$")).expect("a valid pattern"))
});

impl FieldType {
    pub(super) fn is_text(&self) -> bool {
        *self == Self::Text
    }

    /// The narrowest type that all the samples fit. Digits that a number would spoil stay text.
    pub fn guess<'a>(samples: impl IntoIterator<Item = &'a str>) -> Self {
        let samples: Vec<_> = samples.into_iter().filter(|sample| !sample.is_empty()).collect();
        let is_code = |sample: &&str| {
            let digits = sample.bytes().take_while(u8::is_ascii_digit).count();
            sample.starts_with('+') || digits > 7 || (digits > 1 && sample.starts_with('0'))
        };
        let fits = |kind: &Self| !samples.is_empty() && samples.iter().all(|sample| kind.convert(sample).is_some());
        [Self::Int, Self::Number, Self::Date]
            .into_iter()
            .find(fits)
            .filter(|_| !samples.iter().any(is_code))
            .unwrap_or_default()
    }

    pub(crate) fn convert(self, text: &str) -> Option<Value> {
        if self.is_text() {
            return Some(text.into());
        }
        let [int, number, date, yes, no] = &*PATTERNS;
        match self {
            Self::Number => {
                let number: f64 = number.captures(text)?[1].replace(',', "").parse().ok()?;
                Some(crate::json_number(number)).filter(|_| number.is_finite())
            }
            Self::Date => {
                let (_, [year, month, day]) = date.captures(text)?.extract();
                let date = jiff::civil::Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?);
                Some(date.ok()?.to_string().into())
            }
            Self::Bool => (yes.is_match(text) || no.is_match(text)).then(|| yes.is_match(text).into()),
            _ => int.is_match(text).then(|| text.replace(',', "").parse::<i64>().ok())?.map(Value::from),
        }
    }

    pub(super) fn refusal(self, text: &str) -> Msg {
        match self {
            Self::Number => msg!("“{text}”不是数字", "\"{text}\" is not a number"),
            Self::Date => msg!("“{text}”不是日期（年-月-日）", "\"{text}\" is not a date (year, month, day)"),
            Self::Bool => msg!("“{text}”不是“是”或“否”", "\"{text}\" is neither true nor false"),
            _ => msg!("“{text}”不是整数", "\"{text}\" is not a whole number"),
        }
    }
}
