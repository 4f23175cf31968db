//! The small vocabularies of attribute values.

use jiff::civil::Date;

macro_rules! keywords {
    ($(#[$meta:meta])* $kind:ident { $first:ident = $first_name:literal, $($variant:ident = $name:literal,)* }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        $(#[$meta])*
        pub enum $kind {
            #[default]
            $first,
            $($variant,)*
        }

        impl $kind {
            pub const ALL: &[Self] = &[Self::$first, $(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    Self::$first => $first_name,
                    $(Self::$variant => $name,)*
                }
            }

            /// In any letter case.
            pub fn parse(text: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|keyword| keyword.name().eq_ignore_ascii_case(text))
            }
        }
    };
}

keywords! { Method { Get = "get", Post = "post", Put = "put", Delete = "delete", Patch = "patch", } }
keywords! { DataType { Csv = "csv", Json = "json", Xml = "xml", } }
keywords! { ParamType { Text = "string", Int = "int", Enum = "enum", Date = "date", } }

impl ParamType {
    /// The value in its standard spelling, if it is of this type. An enum's label stands for its key.
    pub fn accept(self, value: &str, options: &[EnumOption]) -> Option<String> {
        let value = value.trim();
        match self {
            Self::Int => value.parse::<i32>().ok().map(|number| number.to_string()),
            Self::Date => parse_date(value).map(|date| date.to_string()),
            Self::Enum if !options.is_empty() => (options.iter().find(|option| option.key == value))
                .or_else(|| options.iter().find(|option| same_name(&option.key, value) || option.label == value))
                .map(|option| option.key.clone()),
            Self::Enum | Self::Text => Some(value.into()),
        }
    }
}

/// A date with its year first, which is never ambiguous: `2026-12-20`, `2026/12/20`, `2026.12.20` or `2026年12月20日`.
/// A time may follow.
pub fn parse_date(text: &str) -> Option<Date> {
    let date = text.split([' ', 'T']).next()?.trim_end_matches(['日', '号']);
    let parts: Vec<&str> = date.split(['-', '/', '.', '年', '月']).collect();
    let [year, month, day] = parts[..] else { return None };
    Date::new(year.parse().ok().filter(|_| year.len() == 4)?, month.parse().ok()?, day.parse().ok()?).ok()
}

pub fn parse_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EnumOption {
    pub key: String,
    pub label: String,
}

/// `KEY=label,…`. A key alone is its own label.
pub fn parse_options(text: &str) -> Vec<EnumOption> {
    let option = |item: &str| {
        let (key, label) = item.split_once('=').unwrap_or((item, item));
        EnumOption { key: key.trim().into(), label: label.trim().into() }
    };
    split_list(text).map(option).collect()
}

/// The items of a comma-separated list, as slices of it.
pub fn split_list(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim_ascii).filter(|item| !item.is_empty())
}

/// References ignore letter case.
pub fn same_name(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b)
        || (!a.is_ascii() && a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase)))
}

/// A request parameter that turns something on or off, such as `ai_stream`. `None` if it is blank.
pub fn parse_switch(text: &str) -> Option<bool> {
    let text = Some(text.trim()).filter(|text| !text.is_empty())?;
    Some(["true", "1", "yes", "y", "on"].iter().any(|word| text.eq_ignore_ascii_case(word)))
}
