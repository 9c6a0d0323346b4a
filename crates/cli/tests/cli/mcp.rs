//! Long MCP calls, and cancelling them.

use std::{
    io::{BufRead, BufReader, Lines, Write},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};

use crate::workspace;

struct Agent {
    server: Child,
    said: Lines<BufReader<ChildStdout>>,
}

impl Agent {
    fn new(folder: impl AsRef<Path>) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_stillpoint"));
        command.current_dir(folder).arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let mut agent =
            Self { said: BufReader::new(server.stdout.take().unwrap()).lines(), server };
        let client = json!({ "name": "test", "version": "1" });
        let hello =
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
        agent.send(json!({ "id": 1, "method": "initialize", "params": hello }));
        agent.send(json!({ "method": "notifications/initialized" }));
        agent.hear();
        agent
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn hear(&mut self) -> Option<Value> {
        self.said.next().map(|line| serde_json::from_str(&line.unwrap()).unwrap())
    }

    /// Returns once call 2 has reported progress.
    fn start(&mut self, name: &str, arguments: Value) {
        let call =
            json!({ "name": name, "arguments": arguments, "_meta": { "progressToken": "long" } });
        self.send(json!({ "id": 2, "method": "tools/call", "params": call }));
        assert_eq!(self.hear().unwrap()["params"]["progressToken"], "long");
    }

    fn start_hours_of_work(&mut self) {
        let set = json!({ "playback.loop": true, "playback.laps": 1000 });
        self.start("scan", json!({ "input": "demo", "set": set }));
    }

    /// Cancels call 2, and asks for the flags as call 4.
    fn cancel_and_list(&mut self) {
        self.send(json!({ "method": "notifications/cancelled", "params": { "requestId": 2 } }));
        self.send(json!({ "id": 4, "method": "tools/call", "params": { "name": "list_flags" } }));
    }

    #[cfg(target_os = "linux")]
    fn list(&mut self) -> Value {
        let answer = std::iter::from_fn(|| self.hear()).find(|message| message["id"] == 4).unwrap();
        serde_json::from_str(answer["result"]["content"][0]["text"].as_str().unwrap()).unwrap()
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

#[test]
fn a_long_call_blocks_no_ping_reports_progress_and_can_be_cancelled() {
    let folder = workspace();
    let mut agent = Agent::new(&folder);
    agent.start_hours_of_work();
    agent.send(json!({ "id": 3, "method": "ping" }));
    agent.cancel_and_list();
    drop(agent.server.stdin.take());
    let answered = std::iter::from_fn(|| agent.hear())
        .filter(|message| message["result"].is_object())
        .map(|message| message["id"].clone());
    assert_eq!(Vec::from_iter(answered), [3, 4]);
    assert!(agent.server.wait().unwrap().success());
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::{fs, thread::sleep, time::Duration};

    use super::*;

    /// Whether the processes that run in `folder` use the processor over half a second.
    fn is_busy(folder: &Path) -> bool {
        let folder = folder.canonicalize().unwrap();
        let ticks_of = |process: fs::DirEntry| {
            fs::read_link(process.path().join("cwd")).ok().filter(|own| *own == folder)?;
            let stat = fs::read_to_string(process.path().join("stat")).ok()?;
            stat.rsplit(") ").next()?.split(' ').nth(11)?.parse::<u64>().ok()
        };
        let ticks = || fs::read_dir("/proc").unwrap().flatten().filter_map(ticks_of).sum::<u64>();
        let before = ticks();
        sleep(Duration::from_millis(500));
        ticks() > before + 1
    }

    #[test]
    fn work_stops_when_it_is_cancelled_and_when_its_server_is_killed() {
        let folder = workspace();
        let mut agent = Agent::new(&folder);
        agent.start_hours_of_work();
        agent.cancel_and_list();
        agent.list();
        assert!(!is_busy(folder.path()));

        let mut agent = Agent::new(&folder);
        agent.start_hours_of_work();
        assert!((0..20).any(|_| is_busy(folder.path())));
        drop(agent);
        assert!((0..30).any(|_| !is_busy(folder.path())));
    }

    #[test]
    fn a_reply_that_is_cancelled_while_it_waits_for_the_lock_is_never_written() {
        let folder = workspace();
        let add = "flag add flags/a.flags.json --input takes/skating-walk.bvh --frame 9 --note x";
        let id = crate::json(&folder, add)["id"].take();
        let lock = fs::File::open(folder.path().join("flags")).unwrap();
        lock.lock().unwrap();
        let mut agent = Agent::new(&folder);
        agent.start("reply", json!({ "id": id, "text": "late" }));
        agent.cancel_and_list();
        assert_eq!(agent.list()["flags"][0]["id"], id);
        lock.unlock().unwrap();
        sleep(Duration::from_millis(500));
        let flags = crate::json(&folder, "flag list flags/a.flags.json");
        assert_eq!(flags["flags"][0]["replies"], json!([]));
    }
}
