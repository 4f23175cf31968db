//! What an error or a warning does to a chat in production. The verdict on deploying begins each message with this.

use mode_syntax::{Consequence, Msg, msg};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harm {
    NoLoad,
    TurnFails,
    NoBanner,
    WrongPrompt,
    WrongCall,
    WrongSetting,
    WrongPage,
    Unnoticed,
}

impl Harm {
    pub(crate) fn consequence(self) -> Consequence {
        match self {
            Self::NoLoad | Self::TurnFails | Self::NoBanner => Consequence::BreaksChat,
            Self::WrongPrompt | Self::WrongCall | Self::WrongSetting => Consequence::ChangesPrompt,
            Self::WrongPage | Self::Unnoticed => Consequence::Cosmetic,
        }
    }

    pub(crate) fn experience(self) -> Msg {
        match self {
            Self::NoLoad => msg!("用户无法开始对话", "The user cannot start a chat"),
            Self::TurnFails => msg!("用户得到的是报错，而不是回复", "The user gets an error in place of a reply"),
            Self::NoBanner => msg!("用户看不到完成横幅", "The user never sees the completion banner"),
            Self::WrongPrompt => {
                msg!(
                    "提示词与本意不符，用户可能得到错误的回答",
                    "The user's answer rests on a prompt that is not what was meant"
                )
            }
            Self::WrongCall => {
                msg!("接口数据不对，用户可能得到错误的回答", "The user's answer lacks the right data from an endpoint")
            }
            Self::WrongSetting => {
                msg!("这项设置在用户的对话里不会生效", "The user's chat does not run with the setting as written")
            }
            Self::WrongPage => msg!("用户看到的页面可能不正常", "The user's page may look or act wrong"),
            Self::Unnoticed => msg!("用户察觉不到", "The user notices nothing"),
        }
    }
}

/// What the user experiences, and then why.
pub(crate) fn led_by(experience: &Msg, cause: &Msg) -> Msg {
    Msg::new(format!("{}。{}", experience.zh, cause.zh), format!("{}. {}", experience.en, cause.en))
}
