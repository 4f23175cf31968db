//! The order of texts. It is known for ASCII, Latin letters and most Chinese; elsewhere the answer is `None`.

use super::{Collation, narrow, unaccented};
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
    Han,
}

pub(super) fn is_han(c: char) -> bool {
    ('\u{4E00}'..='\u{9FA5}').contains(&c)
}

pub(super) fn compare(collation: Collation, left: &str, right: &str) -> Option<Ordering> {
    use Collation::*;
    let grouped = collation.group(left, right);
    let letters = |text| collation.letters(text);
    match collation {
        _ if grouped.is_eq() => Some(grouped),
        Binary | PaddedBinary | Digits => Some(grouped),
        General => Some(letters(left).map(capital).cmp(letters(right).map(capital))),
        Gbk => Some(letters(left).map(capital).map(gbk).cmp(letters(right).map(capital).map(gbk))),
        Unicode | OlderUnicode => first_difference(collation, letters(left), letters(right)),
        Pinyin | Latin | CaseSensitive => by_words(collation, left, right),
        SqlLatin => {
            let in_varchar = first_difference(collation, letters(left), letters(right));
            by_words(collation, left, right).filter(|order| in_varchar == Some(*order))
        }
        English => by_letters(left, right),
        OtherLocale | Foreign => None,
    }
}

/// Windows passes over hyphens and apostrophes at first, so that `co-op` stays beside `coop`.
fn by_words(collation: Collation, left: &str, right: &str) -> Option<Ordering> {
    let words = |text| collation.letters(text).map(base).filter(|c| !matches!(c, '-' | '\''));
    let order = first_difference(collation, words(left), words(right))?;
    if order.is_eq() { small_first(left.trim_end(), right.trim_end()) } else { Some(order) }
}

/// glibc looks at signs only when the letters and digits are the same.
fn by_letters(left: &str, right: &str) -> Option<Ordering> {
    let is_letter = |c: &char| class(*c) != Some(Class::Sign) || *c == '$';
    let letters = |text: &str| text.chars().map(base).filter(is_letter).collect::<Vec<_>>().into_iter();
    let order = first_difference(Collation::English, letters(left), letters(right))?;
    if order.is_ne() {
        return Some(order);
    }
    let is_plain = |text: &str| text.chars().all(|c| base(c) == c);
    match is_plain(left) && is_plain(right) {
        true => first_difference(Collation::English, left.chars(), right.chars()),
        false => small_first(left, right),
    }
}

/// Of texts that differ only in the case of ASCII letters.
fn small_first(left: &str, right: &str) -> Option<Ordering> {
    left.eq_ignore_ascii_case(right).then(|| right.cmp(left))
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
) -> Option<Ordering> {
    loop {
        match (left.next(), right.next()) {
            (Some(left), Some(right)) if left == right => {}
            (Some(left), Some(right)) => return compare_characters(collation, left, right),
            (left, right) => return Some(left.is_some().cmp(&right.is_some())),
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

fn compare_characters(collation: Collation, left: char, right: char) -> Option<Ordering> {
    match (class(left)?, class(right)?) {
        (Class::Sign, Class::Sign) => {
            let signs = match collation {
                Collation::Unicode => r##" _-,;:!?.'"()[]{}@*/\&#%`^+<=>|~$"##,
                Collation::OlderUnicode => r##" `^_-,;:!?.'"()[]{}@*/\&#%+<=>|~$"##,
                Collation::English => r##" !"#%&'()*+,-./:;<=>?@[\]^_`{|}~$"##,
                _ => r##" !"#$%&()*,./:;?@[\]^_`{|}~+<=>"##,
            };
            Some(signs.find(left)?.cmp(&signs.find(right)?))
        }
        (Class::Han, Class::Han) if collation == Collation::Pinyin => {
            // Within a syllable the server goes by tones and strokes.
            Some(syllable(left)?.cmp(&syllable(right)?)).filter(|order| order.is_ne())
        }
        // Its name does not say whether the collation is a Chinese one.
        (Class::Han, Class::Han) if collation == Collation::CaseSensitive => None,
        (left_class, right_class) => Some((left_class, left).cmp(&(right_class, right))),
    }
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
