//! The values of the built-in placeholders.

use super::{Values, percent_encode};
use mode_syntax::{Builtin, Difference, LibraryName, ProfileId};
use url::Url;

/// The page that serves a chat in production.
const PAGE: &str = "/back_admin/ai/stream.jsp";

impl Values {
    pub(super) fn builtin(&self, builtin: Builtin, profile: ProfileId) -> Option<String> {
        let now = &self.now;
        let part =
            |number: i8| if profile.has(Difference::Builtins) { format!("{number:02}") } else { number.to_string() };
        Some(match builtin {
            Builtin::RequestId => self.request_id.clone(),
            Builtin::AiId => self.ai_id.to_string(),
            Builtin::AiProvider => self.provider.clone(),
            Builtin::AiModel => self.model.clone(),
            Builtin::Mode => self.mode.clone(),
            Builtin::Prompt => self.message.clone(),
            Builtin::Text => return (!profile.has(Difference::Builtins)).then(|| self.message.clone()),
            Builtin::FullText => return self.full_text.clone(),
            Builtin::SysUnid => self.uuid.to_string(),
            Builtin::Year => now.year().to_string(),
            Builtin::Month => part(now.month()),
            Builtin::Day => part(now.day()),
            Builtin::Hour => part(now.hour()),
            Builtin::Minute => part(now.minute()),
            Builtin::Second => part(now.second()),
            Builtin::Season => ((now.month() + 2) / 3).to_string(),
            Builtin::Time => now.strftime("%T").to_string(),
            Builtin::DateStr => now.date().to_string(),
            Builtin::SysDate | Builtin::DateStr1 | Builtin::DateTimeStr => self.local_time(),
            Builtin::Query => self.query(false),
            Builtin::QueryAll => self.query(true),
            host => return self.host_builtin(host, profile.has(Difference::Builtins)),
        })
    }

    pub(super) fn library_name(&self, name: LibraryName) -> Option<String> {
        Some(match name {
            LibraryName::Date => self.local_time(),
            LibraryName::Millis => self.now.timestamp().as_millisecond().to_string(),
            LibraryName::ContextPath => self.host_builtin(Builtin::Cp, true)?,
            LibraryName::RemoteUrl => self.host_builtin(Builtin::HostBase, false)? + PAGE,
            LibraryName::UserAgent => self.user_agent.clone()?,
            LibraryName::Step => self.step.clone(),
            LibraryName::Thinking => u8::from(self.thinking).to_string(),
            LibraryName::Stream => u8::from(self.stream).to_string(),
        })
    }

    fn host_builtin(&self, builtin: Builtin, servlet_forms: bool) -> Option<String> {
        let base = Url::parse(&self.host_base).ok()?;
        let site = base.origin().ascii_serialization();
        let context = base.path().trim_end_matches('/');
        let slash = if servlet_forms { "/" } else { "" };
        Some(match builtin {
            Builtin::Host if servlet_forms => base.host_str()?.into(),
            Builtin::Host | Builtin::Http => format!("{site}{slash}"),
            Builtin::HostProtocol => base.scheme().into(),
            Builtin::HostPort => base.port_or_known_default()?.to_string(),
            Builtin::HostContext | Builtin::Cp => context.into(),
            Builtin::HostBase => format!("{site}{context}{slash}"),
            Builtin::Cpf => format!("{context}{PAGE}"),
            Builtin::CpfAll => format!("{context}{PAGE}?{}", self.query(true)).trim_end_matches('?').into(),
            _ => return None,
        })
    }

    /// The request's parameters as a query string, with or without the framework's own.
    fn query(&self, with_system: bool) -> String {
        let wanted = |name: &str| with_system || !name.to_ascii_uppercase().starts_with("EWA");
        let pairs = self.request.iter().filter(|(name, _)| wanted(name));
        pairs
            .map(|(name, value)| format!("{}={}", percent_encode(name), percent_encode(value)))
            .collect::<Vec<_>>()
            .join("&")
    }
}
