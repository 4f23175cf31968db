//! How a credential is known, both to warn of it and to mask it.

const SECRET_ENDINGS: [&str; 17] = [
    "authorization",
    "cookie",
    "token",
    "secret",
    "password",
    "passwd",
    "pwd",
    "apikey",
    "accesskey",
    "appkey",
    "secretkey",
    "privatekey",
    "subscriptionkey",
    "signature",
    "sessionid",
    "credential",
    "credentials",
];

/// Whether a header, query parameter, form field or request parameter of this name holds a credential.
pub fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace(['-', '_'], "");
    SECRET_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || matches!(name.as_str(), "key" | "xkey" | "ak" | "auth" | "xauth" | "sig" | "session" | "xsession")
}

/// The password of `https://user:password@host/`, as a slice of a URL that may still hold placeholders.
pub fn url_password(url: &str) -> Option<&str> {
    let authority = url.split_once("://")?.1.split(['/', '?', '#']).next()?;
    let (_, password) = authority.rsplit_once('@')?.0.split_once(':')?;
    (!password.is_empty() && !password.starts_with('@')).then_some(password)
}
