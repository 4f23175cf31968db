//! The order of texts. It is known for ASCII, Latin letters and most Chinese; elsewhere it is an estimate.

use super::{Collation, narrow, unaccented};
use pinyin::ToPinyin;
use std::cmp::Ordering;

/// The first 3,755 characters of GB 2312 are in the order of pinyin. These begin its syllables.
const SYLLABLE_STARTS: &str = "\
    啊埃鞍肮凹芭白斑邦苞杯奔崩逼鞭标鳖彬兵玻捕擦猜餐苍操厕层插拆搀昌超车郴撑吃充抽初揣川疮吹春戳疵聪凑粗蹿摧村磋搭呆耽当刀德蹬堤\
    颠碉跌丁丢东兜督端堆墩掇蛾恩而发藩坊菲芬丰佛否夫噶该干冈篙哥给根耕工钩辜刮乖棺光瑰辊锅哈骸酣夯壕呵嘿痕哼轰喉呼花槐欢荒灰荤豁\
    击嘉歼僵蕉揭巾荆炯揪鞠捐撅均喀开刊康考坷肯坑空抠枯夸块宽匡亏坤括垃莱蓝琅捞勒雷棱厘俩联粮撩列琳玲溜龙楼芦峦掠抡萝妈埋瞒芒猫么\
    玫门萌眯棉苗蔑民明谬摸谋拇拿氖南囊挠呢馁嫩能妮蔫娘鸟捏您柠牛脓奴女暖虐挪哦欧啪拍攀乓抛呸喷砰坯篇飘撇拼乒坡剖扑期掐牵枪橇切钦\
    青琼秋趋圈缺裙然瓤饶惹壬扔日戎揉茹软蕊闰若撒腮三桑搔瑟森僧莎筛珊墒梢奢砷声师收蔬刷摔栓霜谁吮说斯松搜苏酸虽孙蓑塌胎坍汤掏特藤\
    梯天挑贴厅通偷凸湍推吞拖挖歪豌汪威瘟嗡挝巫昔瞎掀相萧楔薪星兄休墟轩靴勋压焉殃邀椰一茵英哟拥幽迂鸳曰耘匝栽咱赃遭责贼怎增扎摘瞻\
    樟招遮珍蒸芝中舟珠抓拽专桩椎谆捉兹鬃邹租钻嘴尊昨";
/// GB 2312 files these under a reading that is not their usual one, or has `ü` in it, so a server may have them elsewhere.
const DOUBTFUL_READINGS: &str = "剥辟泊卜掺长匙佛脯蛤貉还槛嚼桔藉咯傀勒肋潦了驴吕铝侣旅履屡缕虑氯律率滤绿掠略女虐疟茄炔什伺似\
    厦削畜吁钥曾轧咋辗帧爪椎琢着仔柞";
const LAST_BY_PINYIN: u16 = 0xD7F9;

/// What a character is, in the order that every linguistic collation gives these kinds.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Class {
    Sign,
    Digit,
    Latin,
    OtherLetter,
    Han,
}

/// Which of two texts comes first. Estimates and certain answers together make one order, so an estimate never
/// disturbs the texts whose order is certain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextOrder {
    pub ordering: Ordering,
    /// Otherwise it turns on rules that only the server has.
    pub is_certain: bool,
}

impl TextOrder {
    fn certain(ordering: Ordering) -> Self {
        Self { ordering, is_certain: true }
    }

    fn certain_if(self, holds: bool) -> Self {
        Self { is_certain: self.is_certain && holds, ..self }
    }

    fn then(self, next: impl FnOnce() -> Self) -> Self {
        if self.ordering.is_eq() { next() } else { self }
    }
}

pub(super) fn is_han(c: char) -> bool {
    ('\u{4E00}'..='\u{9FA5}').contains(&c)
}

pub(super) fn compare(collation: Collation, left: &str, right: &str) -> TextOrder {
    use Collation::*;
    let grouped = TextOrder::certain(collation.group(left, right));
    let letters = |text| collation.letters(text);
    match collation {
        _ if grouped.ordering.is_eq() => grouped,
        Binary | PaddedBinary | Digits => grouped,
        General => TextOrder::certain(letters(left).map(capital).cmp(letters(right).map(capital))),
        Gbk => TextOrder::certain(letters(left).map(capital).map(gbk).cmp(letters(right).map(capital).map(gbk))),
        Unicode | OlderUnicode => first_difference(collation, letters(left), letters(right)),
        Pinyin | Latin | CaseSensitive => by_words(collation, left, right),
        SqlLatin => {
            let in_varchar = first_difference(collation, letters(left), letters(right));
            let in_nvarchar = by_words(collation, left, right);
            in_nvarchar.certain_if(in_varchar == in_nvarchar)
        }
        English => by_letters(collation, left, right),
        OtherLocale => by_letters(collation, left, right).certain_if(part_at_digits(left, right)),
        Foreign => grouped.certain_if(false),
    }
}

/// Windows passes over hyphens and apostrophes at first, so that `co-op` stays beside `coop`.
fn by_words(collation: Collation, left: &str, right: &str) -> TextOrder {
    let words = |text| collation.letters(text).map(base).filter(|c| !matches!(c, '-' | '\''));
    let whole = |text| collation.letters(text).collect::<String>();
    first_difference(collation, words(left), words(right)).then(|| small_first(&whole(left), &whole(right)))
}

/// glibc looks at signs only when the letters and digits are the same.
fn by_letters(collation: Collation, left: &str, right: &str) -> TextOrder {
    let is_letter = |c: &char| class(*c) != Some(Class::Sign) || *c == '$';
    let letters = |text: &str| text.chars().map(base).filter(is_letter).collect::<Vec<_>>().into_iter();
    let is_plain = |text: &str| text.chars().all(|c| base(c) == c);
    let by_signs = || first_difference(collation, left.chars().map(base), right.chars().map(base));
    first_difference(collation, letters(left), letters(right))
        .then(|| by_signs().certain_if(is_plain(left) && is_plain(right)))
        .then(|| small_first(left, right))
}

/// Every locale has the digits in one order, so dates and codes that are kept as text compare alike in all.
fn part_at_digits(left: &str, right: &str) -> bool {
    match left.chars().zip(right.chars()).find(|(left, right)| left != right) {
        Some((left, right)) => left.is_ascii_digit() && right.is_ascii_digit(),
        None => true,
    }
}

/// It is certain for texts that differ only in the case of ASCII letters.
fn small_first(left: &str, right: &str) -> TextOrder {
    let without_case = left.to_ascii_lowercase().cmp(&right.to_ascii_lowercase());
    TextOrder { ordering: without_case.then_with(|| right.cmp(left)), is_certain: without_case.is_eq() }
}

fn base(c: char) -> char {
    if c.is_ascii() || is_han(c) { c } else { unaccented(narrow(c), false) }.to_ascii_lowercase()
}

fn capital(c: char) -> char {
    c.to_uppercase().next().unwrap_or(c)
}

fn first_difference(
    collation: Collation,
    mut left: impl Iterator<Item = char>,
    mut right: impl Iterator<Item = char>,
) -> TextOrder {
    loop {
        match (left.next(), right.next()) {
            (Some(left), Some(right)) if left == right => {}
            (Some(left), Some(right)) => return compare_characters(collation, left, right),
            (left, right) => return TextOrder::certain(left.is_some().cmp(&right.is_some())),
        }
    }
}

fn class(c: char) -> Option<Class> {
    Some(match c {
        '0'..='9' => Class::Digit,
        'a'..='z' => Class::Latin,
        ' '..='~' | '、' | '。' | '《'..='】' | '‘'..='”' | '·' | '…' => Class::Sign,
        _ if is_han(c) => Class::Han,
        _ => return None,
    })
}

fn likely_class(c: char) -> Class {
    class(c).unwrap_or(match c {
        _ if !c.is_alphabetic() => Class::Sign,
        _ if c.to_pinyin().is_some() => Class::Han,
        _ => Class::OtherLetter,
    })
}

fn compare_characters(collation: Collation, left: char, right: char) -> TextOrder {
    let order = match (likely_class(left), likely_class(right)) {
        (Class::Sign, Class::Sign) => compare_signs(collation, left, right),
        // A locale other than English is most likely a Chinese one.
        (Class::Han, Class::Han) if matches!(collation, Collation::Pinyin | Collation::OtherLocale) => {
            by_pinyin(left, right)
        }
        // Its name does not say whether the collation is a Chinese one.
        (Class::Han, Class::Han) if collation == Collation::CaseSensitive => by_pinyin(left, right).certain_if(false),
        (left_class, right_class) => TextOrder::certain((left_class, left).cmp(&(right_class, right))),
    };
    order.certain_if(class(left).is_some() && class(right).is_some())
}

fn compare_signs(collation: Collation, left: char, right: char) -> TextOrder {
    let signs = match collation {
        Collation::Unicode => r##" _-,;:!?.'"()[]{}@*/\&#%`^+<=>|~$"##,
        Collation::OlderUnicode => r##" `^_-,;:!?.'"()[]{}@*/\&#%+<=>|~$"##,
        Collation::English => r##" !"#%&'()*+,-./:;<=>?@[\]^_`{|}~$"##,
        _ => r##" !"#$%&()*,./:;?@[\]^_`{|}~+<=>"##,
    };
    let place = |sign: char| (signs.find(sign).unwrap_or(signs.len()), sign);
    TextOrder { ordering: place(left).cmp(&place(right)), is_certain: signs.contains(left) && signs.contains(right) }
}

/// By the usual reading and its tone. It is certain where GB 2312 has the two under different syllables, in that order.
/// Within a syllable the server also goes by strokes.
fn by_pinyin(left: char, right: char) -> TextOrder {
    let reading = |c: char| (c.to_pinyin().map_or("~", |pinyin| pinyin.with_tone_num_end()), gbk(c), c);
    let ordering = reading(left).cmp(&reading(right));
    let in_standard = syllable(left).zip(syllable(right)).map(|(left, right)| left.cmp(&right));
    TextOrder { ordering, is_certain: in_standard == Some(ordering) }
}

fn gbk(c: char) -> u16 {
    let mut buffer = [0; 4];
    match *encoding_rs::GBK.encode(c.encode_utf8(&mut buffer)).0 {
        [high, low] => u16::from_be_bytes([high, low]),
        [byte] => byte.into(),
        _ => b'?'.into(),
    }
}

fn syllable(c: char) -> Option<usize> {
    static STARTS: std::sync::LazyLock<Vec<u16>> =
        std::sync::LazyLock::new(|| SYLLABLE_STARTS.chars().map(gbk).collect());
    let code = gbk(c);
    // GBK's additions have a low second byte, or come before GB 2312's characters.
    let is_by_pinyin = (STARTS[0]..=LAST_BY_PINYIN).contains(&code) && code & 0xFF >= 0xA1;
    (is_by_pinyin && !DOUBTFUL_READINGS.contains(c)).then(|| STARTS.partition_point(|start| *start <= code))
}

/// Of two decimals that are written without an exponent.
pub(super) fn by_value(left: &str, right: &str) -> Ordering {
    fn parts(text: &str) -> (bool, (usize, &str, &str)) {
        let digits = text.trim_start_matches('-');
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let whole = whole.trim_start_matches('0');
        (text.starts_with('-'), (whole.len(), whole, fraction.trim_end_matches('0')))
    }
    match (parts(left), parts(right)) {
        ((false, left), (false, right)) => left.cmp(&right),
        ((true, left), (true, right)) => right.cmp(&left),
        ((left_is_negative, _), (right_is_negative, _)) => right_is_negative.cmp(&left_is_negative),
    }
}
