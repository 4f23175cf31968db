//! What can go wrong with a server, in the same words for all three kinds.

use super::Address;
use crate::secrets::DATABASE_PASSWORD_VARIABLE;
use mode_syntax::{Fault, Msg, msg};
use std::fmt::Display;
use std::time::Duration;

const UNREACHABLE: &str = "database-unreachable";
const SIGN_IN: &str = "database-sign-in";
const CERTIFICATE: &str = "database-certificate";
pub(super) const NO_TLS: &str = "database-no-tls";
const NEEDS_GRANT: &str = "procedure-not-allowed";
const REJECTED: &str = "database-error";
pub(super) const TOO_SLOW: &str = "sql-timeout";

/// Whether the fault is of the studio or its connection, and not one that the query would meet in production.
pub fn was_not_asked(fault: &Fault) -> bool {
    [UNREACHABLE, SIGN_IN, CERTIFICATE, NO_TLS, NEEDS_GRANT, mode_sql::NOT_A_READ].contains(&&*fault.code)
}

pub(super) fn leaves_server_idle(fault: &Fault) -> bool {
    [REJECTED, mode_sql::NOT_A_READ].contains(&&*fault.code)
}

fn not_connected(code: &'static str, address: &Address, reason: &Msg) -> Fault {
    let place = address.place();
    Fault::new(code, msg!("没有连上数据库 {place}", "Not connected to the database {place}").because(reason))
}

pub(super) fn unreachable(address: &Address, cause: impl Display) -> Fault {
    not_connected(UNREACHABLE, address, &Msg::verbatim(cause))
}

pub(super) fn unusable(address: &Address, reason: &Msg) -> Fault {
    not_connected(UNREACHABLE, address, reason)
}

pub(super) fn no_answer(address: &Address, limit: Duration) -> Fault {
    let seconds = limit.as_secs();
    let reason = msg!(
        "{seconds} 秒内没有应答。请检查地址、VPN 和防火墙",
        "It did not answer within {seconds} s. Check the address, the VPN and the firewall"
    );
    unusable(address, &reason)
}

pub(super) fn sign_in_refused(address: &Address, said: impl Display) -> Fault {
    let said = said.to_string();
    let said = said.trim_end_matches('.');
    not_connected(SIGN_IN, address, &msg!("登录被拒绝：{said}", "It refused the sign-in: {said}"))
}

/// Adds to a refused sign-in that no password was given.
pub(super) fn without_password(mut fault: Fault) -> Fault {
    if fault.code == SIGN_IN {
        fault.message.zh +=
            &format!("。没有提供密码：请在窗口中填写；用 --database 时放在 {DATABASE_PASSWORD_VARIABLE} 中");
        fault.message.en += &format!(
            ". No password was given: enter it in the window or, with --database, put it in {DATABASE_PASSWORD_VARIABLE}"
        );
    }
    fault
}

pub(super) fn bad_certificate(address: &Address, cause: impl Display) -> Fault {
    let reason = msg!(
        "它的证书没有通过验证（{cause}），密码没有发出。请提供签发它的 CA 证书文件（ca=文件），或选择不验证证书（tls=unverified）",
        "Its certificate was not accepted ({cause}), so the password was not sent. Give the file of the authority that signed it (ca=FILE), or choose not to check the certificate (tls=unverified)"
    );
    not_connected(CERTIFICATE, address, &reason)
}

pub(super) fn no_tls(address: &Address) -> Fault {
    let reason = msg!(
        "它不提供加密，密码没有发出。如果你信任这段网络，可以选择不加密（tls=off）",
        "It offers no encryption, so the password was not sent. If you trust the network, choose to do without (tls=off)"
    );
    not_connected(NO_TLS, address, &reason)
}

pub(super) fn broken_off(cause: impl Display) -> Fault {
    Fault::new(UNREACHABLE, msg!("与数据库的连接中断了：{cause}", "The connection to the database broke off: {cause}"))
}

/// The server's own objection to a query.
pub(super) fn rejected(said: impl Display) -> Fault {
    Fault::new(REJECTED, msg!("数据库报错：{said}", "The database says: {said}"))
}

pub(super) fn tried_to_write(said: impl Display) -> Fault {
    let message = msg!(
        "这条查询试图写入，被只读事务拦下，数据库没有改变：{said}",
        "This query tried to write, and its read-only transaction kept the database unchanged: {said}"
    );
    Fault::new(mode_sql::NOT_A_READ, message)
}

pub(super) fn too_slow(limit: Duration) -> Fault {
    let seconds = limit.as_secs_f32();
    Fault::new(
        TOO_SLOW,
        msg!("查询超过 {seconds} 秒，已在数据库上停止", "The query was stopped on the database after {seconds} s"),
    )
}

pub fn needs_grant(names: &[String]) -> Fault {
    let names = names.join(", ");
    let message = msg!(
        "查询没有运行：{names} 可能做出回滚撤销不了的事，需要单独允许。请在窗口中允许，或加上 --allow-procedure",
        "The query was not run: {names} might do what a rollback does not undo, and needs a grant of its own. Allow it in the window, or pass --allow-procedure"
    );
    Fault::new(NEEDS_GRANT, message)
}

pub(super) fn unreadable(column: &str, reason: &Msg) -> Fault {
    Fault::new("database-value", msg!("无法读取列 {column}", "The column {column} cannot be read").because(reason))
}
