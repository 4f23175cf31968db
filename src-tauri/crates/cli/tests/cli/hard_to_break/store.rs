//! A store that is damaged, from the future, or busy.

use super::*;
use std::process::Stdio;

fn set_aside(sandbox: &Sandbox) -> Vec<Vec<u8>> {
    let paths = std::fs::read_dir(sandbox.store()).unwrap().map(|entry| entry.unwrap().path());
    let aside = paths.filter(|path| path.extension().is_some_and(|e| e == "db") && *path != store_file(sandbox));
    aside.map(|path| std::fs::read(path).unwrap()).collect()
}

#[test]
fn a_damaged_store_is_set_aside_whole_and_work_goes_on() {
    let damages: [fn(&mut Vec<u8>); 3] =
        [|bytes| bytes[..100].fill(b'x'), |bytes| bytes.truncate(6000), |bytes| bytes[4096..].fill(0xff)];
    for damage in damages {
        let sandbox = chatting();
        turn(&sandbox, "before");
        Store::open(sandbox.store()).unwrap().read(|db| db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")).unwrap();
        let mut bytes = std::fs::read(store_file(&sandbox)).unwrap();
        damage(&mut bytes);
        std::fs::write(store_file(&sandbox), &bytes).unwrap();

        // Damage deep inside shows only once it is read, which costs that one call.
        let first = turn(&sandbox, "after");
        assert!(first.stderr.contains("damaged"), "{first:?}");
        assert_eq!(turn(&sandbox, "again").status, 0);
        assert_eq!(stored(&sandbox, CHAT).last().unwrap(), "again");
        assert!(set_aside(&sandbox) == [bytes]);
    }
}

#[test]
fn a_store_from_a_newer_version_is_refused_untouched() {
    let sandbox = chatting();
    turn(&sandbox, "before");
    let newer = "PRAGMA user_version = 999; PRAGMA wal_checkpoint(TRUNCATE)";
    Store::open(sandbox.store()).unwrap().read(|db| db.execute_batch(newer)).unwrap();
    let bytes = std::fs::read(store_file(&sandbox)).unwrap();
    assert_refused(&mut sandbox.command(&turn_args(CHAT, "after")), "newer version");
    assert!(std::fs::read(store_file(&sandbox)).unwrap() == bytes && set_aside(&sandbox).is_empty());
}

fn all_at_once(commands: impl Iterator<Item = Command>) -> Vec<bool> {
    let children: Vec<_> =
        commands.map(|mut command| command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()).collect();
    children.into_iter().map(|mut child| child.wait().unwrap().success()).collect()
}

#[test]
fn many_writers_share_a_new_store_with_an_open_window() {
    let sandbox = chatting();
    let chats: Vec<_> = (0..12).map(|_| uuid::Uuid::new_v4().to_string()).collect();
    std::thread::scope(|scope| {
        // The window keeps the store open, and writes a draft at every pause in typing.
        scope.spawn(|| {
            let store = Store::open(sandbox.store()).unwrap();
            (0..200).for_each(|number| store.put_draft(&sandbox.path("modes.xml"), &number.to_string(), "").unwrap());
        });
        assert_eq!(all_at_once(chats.iter().map(|chat| sandbox.command(&turn_args(chat, chat)))), [true; 12]);
    });
    chats.iter().for_each(|chat| assert_eq!(stored(&sandbox, chat), std::slice::from_ref(chat)));
    assert_eq!(Store::open(sandbox.store()).unwrap().drafts_under(sandbox.root()).unwrap()[0].text, "199");
}

#[test]
fn writers_on_one_chat_never_replace_a_turn_that_was_reported_as_kept() {
    for earlier_turns in [0, 1] {
        let sandbox = chatting();
        (0..earlier_turns).for_each(|_| drop(turn(&sandbox, "first")));
        let messages: Vec<_> = (0..8).map(|number| format!("message {number}")).collect();
        let succeeded = all_at_once(messages.iter().map(|message| sandbox.command(&turn_args(CHAT, message))));
        let kept = stored(&sandbox, CHAT);
        assert!(succeeded.contains(&true));
        assert_eq!(messages.iter().map(|message| kept.contains(message)).collect::<Vec<_>>(), succeeded);
    }
}

#[test]
fn a_damaged_record_is_named_and_the_chat_goes_on() {
    let sandbox = chatting();
    turn(&sandbox, "before");
    Store::open(sandbox.store()).unwrap().write(|db| db.execute("UPDATE turns SET record = '{'", [])).unwrap();
    let finished = Finished::of(sandbox.command(&turn_args(CHAT, "after")).args(["--record", "run.json"]));
    assert!(finished.status == 0 && finished.stderr.contains("turn 1 is damaged"), "{finished:?}");
    assert_eq!(stored(&sandbox, CHAT), ["before", "after"]);
    assert_eq!(sandbox.run(&["import", "run.json"]).status, 0);
}
