//! Headless Chromium, driven through its DevTools pipe, so that keys and clicks are real ones.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::Folder;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
                     --disable-background-networking --disable-component-update \
                     --remote-debugging-pipe";

/// Functions that every script may use.
const HELPERS: &str = "
    const all = (selector) => [...document.querySelectorAll(selector)];
    const texts = (selector) => all(selector).map((node) => node.textContent.trim());
    const names = () => texts('#table td.who a').join(' ');";

pub struct Browser<'a> {
    folder: &'a Folder,
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
}

impl<'a> Browser<'a> {
    pub fn new(folder: &'a Folder) -> Self {
        let mut command = folder.program("sh");
        // Chromium reads commands from descriptor 3, and replies on 4.
        command.args(["-c", r#"exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1"#, "sh"]);
        command.args(FLAGS.split_whitespace());
        command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        command.arg(format!("--user-data-dir={}", folder.path("profile").display()));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { folder, process, replies, session: None };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        browser.resize(1280);
        browser
    }

    fn send(&mut self, method: &str, params: Value) -> Value {
        let mut message = json!({ "id": 1, "method": method, "params": params });
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        write!(self.process.stdin.as_ref().unwrap(), "{message}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium ended during {method}");
            let reply: Value = serde_json::from_slice(&bytes).unwrap();
            if reply["id"] == 1 {
                return reply;
            }
        }
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut reply = self.send(method, params);
        assert!(reply["error"].is_null(), "{method}: {reply}");
        reply["result"].take()
    }

    /// The value of the script's last expression, or the whole reply if it failed.
    fn evaluate(&mut self, script: &str) -> Result<Value, Value> {
        let expression = format!("{{ {HELPERS} {script} }}");
        let params =
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut reply = self.send("Runtime.evaluate", params);
        let failed = reply["error"].is_object() || reply["result"]["exceptionDetails"].is_object();
        if failed { Err(reply) } else { Ok(reply["result"]["result"]["value"].take()) }
    }

    #[track_caller]
    pub fn run(&mut self, script: &str) -> Value {
        self.evaluate(script).unwrap()
    }

    /// Waits until `script` gives `expected`, since a page answers a click in its own time.
    #[track_caller]
    pub fn shows(&mut self, script: &str, expected: impl Into<Value>) {
        let (expected, start) = (Ok(expected.into()), Instant::now());
        loop {
            let seen = self.evaluate(script);
            if seen == expected {
                return;
            }
            assert!(start.elapsed().as_secs() < 30, "{script} gives {seen:?}, not {expected:?}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Loads a file afresh. `page` may end in an address such as `#case=1`.
    pub fn open(&mut self, page: &str) {
        let url = format!("file://{}", self.folder.path(page).display());
        for url in ["about:blank", &url] {
            self.call("Page.navigate", json!({ "url": url }));
            self.shows("[location.href, document.readyState]", json!([url, "complete"]));
        }
    }

    pub fn resize(&mut self, width: u32) {
        let size =
            json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    /// The middle of the first element that matches `selector` and holds `text`, once it is in view.
    #[track_caller]
    pub fn find(&mut self, selector: &str, text: &str) -> [f64; 2] {
        let script = format!(
            "const node = all({selector:?}).find((node) => node.textContent.includes({text:?}));
             node.scrollIntoView({{ block: 'center' }});
             const frame = () => new Promise(requestAnimationFrame);
             frame().then(frame).then(() => node.getBoundingClientRect())
                 .then((box) => [box.x + box.width / 2, box.y + box.height / 2])"
        );
        serde_json::from_value(self.run(&script)).unwrap()
    }

    /// Presses the mouse at one place and lets go at another. `count` is 2 in a double click's second half.
    pub fn drag(&mut self, from: [f64; 2], to: [f64; 2], count: u32) {
        for (kind, [x, y]) in [("mousePressed", from), ("mouseReleased", to)] {
            let event =
                json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": count });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    #[track_caller]
    pub fn click(&mut self, selector: &str, text: &str) -> [f64; 2] {
        let place = self.find(selector, text);
        self.drag(place, place, 1);
        place
    }

    /// Presses each of the keys, which are named as in `KeyboardEvent.key`.
    pub fn press(&mut self, keys: &str) {
        for key in keys.split(' ') {
            let (code, text) = match key {
                "Tab" => (9, ""),
                "Enter" => (13, "\r"),
                "Escape" => (27, ""),
                _ => (0, ""),
            };
            for kind in ["keyDown", "keyUp"] {
                let event = json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text });
                self.call("Input.dispatchKeyEvent", event);
            }
        }
    }

    pub fn search(&mut self, text: &str) {
        self.run("document.activeElement.blur()");
        self.press("/");
        self.call("Input.insertText", json!({ "text": text }));
    }

    /// The text of the PDF that the page prints as.
    pub fn print(&mut self) -> String {
        let pdf = self.call("Page.printToPDF", json!({}));
        self.folder.write("printed.base64", pdf["data"].as_str().unwrap());
        let mut command = self.folder.program("sh");
        let text = command.args(["-c", "base64 -d printed.base64 | pdftotext -raw - -"]).output();
        String::from_utf8(text.unwrap().stdout).unwrap()
    }
}

impl Drop for Browser<'_> {
    fn drop(&mut self) {
        // Chromium ends when its pipe closes, which waiting does first.
        let _ = self.process.wait();
    }
}
