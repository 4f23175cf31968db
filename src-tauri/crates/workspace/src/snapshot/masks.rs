//! Made-up values in place of private ones. Equal values get equal ones and others do not, so joins and keys still hold.

use crate::Store;
use aho_corasick::AhoCorasick;
use mode_engine::is_password_column;
use mode_sql::{Dialect, SqlValue, Type};
use mode_syntax::Fault;
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::collections::{HashMap, HashSet};
use ts_rs::TS;

const KEY_SETTING: &str = "snapshot.mask-key";
const HIDDEN: &str = "******";
const HAN: &str = "安白宝北碧彬博才晨成川春达丹德东方芳飞丰枫刚光国海涵浩和恒红华辉慧佳嘉建江杰金锦静俊凯康兰乐磊立丽亮林玲龙梅敏明楠宁鹏平琪强青清秋荣瑞山诗思松涛天婷伟文霞祥晓欣星秀雪雅阳怡毅英永宇雨玉远月云泽真志";
/// A short text has few others of its shape. After so many tries it gets a longer one.
const TRIES_FOR_A_LENGTH: usize = 32;
/// A shorter text turns up elsewhere by chance. In bytes, so two Chinese characters count.
const SHORTEST_TELLING: usize = 6;

/// Why a column is masked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "SnapshotMask")]
pub enum Mask {
    Password,
    Chosen,
    /// A query joins it to a masked column, or a view shows a masked column under the same name.
    Linked,
}

/// Wider than the library's own rule, which misses a column that is called just `PWD`. A flag or a date is no password.
pub(super) fn holds_password(column: &str, kind: Type) -> bool {
    let name = column.to_lowercase();
    let is_named = is_password_column(column) || ["pwd", "passwd", "密码"].iter().any(|word| name.contains(word));
    is_named && kind != Type::Bit && !kind.is_date()
}

pub(super) struct Masks {
    /// It stays on this computer. Without it, nobody can try every telephone number against a snapshot.
    key: String,
    ignores_case: bool,
    made_up: HashMap<String, String>,
    taken: HashSet<String>,
    passwords: HashSet<String>,
}

impl Masks {
    /// The same key gives the same values again, so a second snapshot differs only where the server does.
    pub fn new(store: &Store, dialect: Dialect) -> Result<Self, Fault> {
        let key = match store.value(KEY_SETTING)? {
            Some(key) => key,
            None => {
                let key = uuid::Uuid::new_v4().to_string();
                store.set_value(KEY_SETTING, &key)?;
                key
            }
        };
        let (made_up, taken, passwords) = Default::default();
        Ok(Self { key, ignores_case: dialect != Dialect::PostgreSql, made_up, taken, passwords })
    }

    pub fn apply(&mut self, mask: Mask, value: &SqlValue, kind: Type) -> SqlValue {
        let text = value.to_string();
        match value {
            _ if text.trim().is_empty() => value.clone(),
            _ if mask == Mask::Password && !kind.is_number() => {
                self.passwords.insert(text);
                HIDDEN.into()
            }
            _ if mask == Mask::Password || kind == Type::Bit => SqlValue::Int(0),
            _ if kind.is_date() || kind == Type::Time => self.moment(&text, kind).into(),
            SqlValue::Int(_) => self.look_alike(&text).parse().map_or(SqlValue::Int(0), SqlValue::Int),
            SqlValue::Real(_) => self.look_alike(&text).parse().map_or(SqlValue::Int(0), SqlValue::Real),
            _ => self.look_alike(&text).into(),
        }
    }

    /// What a text was replaced by elsewhere, if it is long enough to be recognised.
    pub fn recognise(&self, value: &SqlValue) -> Option<SqlValue> {
        let SqlValue::Text(text) = value else { return None };
        match self.made_up.get(&self.folded(text)) {
            _ if text.len() < SHORTEST_TELLING => None,
            Some(made_up) => Some(made_up.as_str().into()),
            None => self.passwords.contains(text).then(|| HIDDEN.into()),
        }
    }

    /// Whether any of these texts holds a value that has been masked.
    pub fn occur_in(&self, mut texts: impl Iterator<Item = String>) -> bool {
        let telling = self.made_up.keys().chain(&self.passwords).filter(|text| text.len() >= SHORTEST_TELLING);
        let Ok(search) = AhoCorasick::builder().ascii_case_insensitive(true).build(telling) else { return true };
        texts.any(|text| search.is_match(&text))
    }

    fn folded(&self, text: &str) -> String {
        if self.ignores_case { text.trim_end().to_lowercase() } else { text.into() }
    }

    fn dice(&self, text: &str, attempt: usize) -> impl FnMut(usize) -> usize + use<> {
        let (seed, mut throws) = (Sha256::digest(format!("{}\n{attempt}\n{text}", self.key)), 0_u32);
        move |sides| {
            throws += 1;
            let digest = Sha256::new().chain_update(seed).chain_update(throws.to_le_bytes()).finalize();
            usize::from(u16::from_le_bytes([digest[0], digest[1]])) % sides
        }
    }

    fn moment(&self, text: &str, kind: Type) -> String {
        let mut throw = self.dice(text, 0);
        let date = format!("{}-{:02}-{:02}", 1971 + throw(40), 1 + throw(12), 1 + throw(28));
        let time = format!("{:02}:{:02}:{:02}", throw(24), throw(60), throw(60));
        match kind {
            Type::Date => date,
            Type::Time => time,
            _ => format!("{date} {time}"),
        }
    }

    /// Digits for digits, letters for letters and Chinese for Chinese, between the same signs.
    fn look_alike(&mut self, text: &str) -> String {
        let original = self.folded(text);
        if let Some(known) = self.made_up.get(&original) {
            return known.clone();
        }
        let is_whole_number = original.parse::<i64>().is_ok();
        let candidates = (0..).map(|attempt| {
            let shape = original.clone() + &"1".repeat(attempt / TRIES_FOR_A_LENGTH);
            of_shape(&shape, self.dice(&original, attempt))
        });
        let is_free = |candidate: &String| *candidate != original && !self.taken.contains(candidate);
        let mut fitting = candidates.filter(is_free).filter(|it| !is_whole_number || it.parse::<i64>().is_ok());
        let made_up = fitting.next().unwrap_or_default();
        self.taken.insert(made_up.clone());
        self.made_up.insert(original, made_up.clone());
        made_up
    }
}

fn of_shape(shape: &str, mut throw: impl FnMut(usize) -> usize) -> String {
    // A uuid stays one.
    let is_hex = shape.len() >= 32 && shape.chars().all(|character| character.is_ascii_hexdigit() || character == '-');
    let first_digit = usize::from(shape.starts_with('-'));
    let replaced = |(at, character): (usize, char)| {
        let alphabet = match character {
            // So that a number keeps its length, and reads the same as a text.
            '0' if at == first_digit && shape.len() > 1 => "0",
            '0'..='9' if at == first_digit => "123456789",
            '0'..='9' => "0123456789",
            _ if character.is_ascii() && !character.is_ascii_alphabetic() => return character,
            _ if is_hex => "abcdef",
            'A'..='Z' => "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
            _ if character.len_utf8() < 3 => "abcdefghijklmnopqrstuvwxyz",
            _ => HAN,
        };
        alphabet.chars().nth(throw(alphabet.chars().count())).unwrap_or('0')
    };
    shape.char_indices().map(replaced).collect()
}
