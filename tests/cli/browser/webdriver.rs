//! Just enough WebDriver to use a page as a reader would.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::becomes;

pub const ENTER: &str = "\u{e007}";
pub const DOWN: &str = "\u{e015}";
pub const TAB: &str = "\u{e004}";
pub const ESCAPE: &str = "\u{e00c}";
const CONTROL: &str = "\u{e009}";

pub struct Browser {
    driver: Child,
    agent: ureq::Agent,
    session: String,
    is_firefox: bool,
}

impl Browser {
    /// Chromium, unless `DOCSBUILD_TEST_BROWSER` is `firefox`.
    pub fn start() -> Self {
        let is_firefox = match std::env::var("DOCSBUILD_TEST_BROWSER").as_deref() {
            Ok("firefox") => true,
            Ok("chromium") | Err(_) => false,
            Ok(other) => panic!("DOCSBUILD_TEST_BROWSER is `{other}`, but must be `chromium` or `firefox`"),
        };
        let (program, arguments, before_port) = if is_firefox {
            // `emulate` needs the system access.
            ("geckodriver", &["--port=0", "--websocket-port=0", "--allow-system-access"][..], "Listening on 127.0.0.1:")
        } else {
            ("chromedriver", &["--port=0"][..], "successfully on port ")
        };
        let mut command = Command::new(program);
        command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut driver = command.spawn().unwrap_or_else(|error| panic!("cannot start {program}: {error}"));
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port =
            lines.find_map(|line| Some(line.split_once(before_port)?.1.trim_end_matches('.').to_owned())).unwrap();
        std::thread::spawn(move || lines.for_each(drop));
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        let mut browser = Self { driver, agent, session: format!("http://127.0.0.1:{port}/session"), is_firefox };

        let options = if is_firefox {
            json!({"moz:firefoxOptions": {"args": ["--headless", "--width=1400", "--height=900"]}})
        } else {
            json!({"goog:chromeOptions": {"args": chromium_arguments()}})
        };
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": options}}));
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    #[track_caller]
    fn post(&self, path: &str, body: Value) -> Value {
        let mut response = self.agent.post(format!("{}{path}", self.session)).send_json(body).unwrap();
        let answer: Value = response.body_mut().read_json().unwrap();
        assert!(response.status().is_success(), "{path}: {}", answer["value"]["message"]);
        answer["value"].clone()
    }

    pub fn open(&self, url: &str) {
        self.post("/url", json!({"url": url}));
    }

    pub fn back(&self) {
        self.post("/back", json!({}));
    }

    pub fn new_tab(&self) {
        self.post("/window", self.post("/window/new", json!({})));
    }

    #[track_caller]
    pub fn run(&self, script: &str) -> Value {
        self.post("/execute/sync", json!({"script": script, "args": []}))
    }

    #[track_caller]
    pub fn wait_for(&self, condition: &str) {
        let holds = becomes(|| self.run(&format!("try {{ return {condition} }} catch {{ return false }}")) == true);
        assert!(
            holds,
            "{condition} never held for:\n{}",
            self.run("return location.href + document.body.innerText.slice(0, 600)")
        );
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        let found = self.post("/element", json!({"using": "css selector", "value": selector}));
        let id = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.post(&format!("/element/{id}/click"), json!({}));
    }

    pub fn press(&self, keys: &str) {
        self.keys(keys.chars().flat_map(|key| [("keyDown", key.to_string()), ("keyUp", key.to_string())]));
    }

    pub fn press_with_control(&self, key: &str) {
        self.keys(
            [("keyDown", CONTROL), ("keyDown", key), ("keyUp", key), ("keyUp", CONTROL)]
                .map(|(kind, key)| (kind, key.to_owned())),
        );
    }

    fn keys(&self, strokes: impl IntoIterator<Item = (&'static str, String)>) {
        let actions: Vec<_> = strokes.into_iter().map(|(kind, key)| json!({"type": kind, "value": key})).collect();
        self.post("/actions", json!({"actions": [{"type": "key", "id": "keyboard", "actions": actions}]}));
    }

    /// Moves a `mouse` there, or taps there with a `touch`.
    pub fn point(&self, pointer: &str, selector: &str) {
        let script = format!(
            "const box = document.querySelector({selector:?}).getClientRects()[0]; \
             return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round)"
        );
        let place = self.run(&script);
        let mut actions = vec![json!({"type": "pointerMove", "x": place[0], "y": place[1]})];
        if pointer == "touch" {
            actions.extend(["pointerDown", "pointerUp"].map(|kind| json!({"type": kind, "button": 0})));
        }
        let source =
            json!({"type": "pointer", "id": pointer, "parameters": {"pointerType": pointer}, "actions": actions});
        self.post("/actions", json!({"actions": [source]}));
    }

    pub fn emulate(&self, width: u32, scheme: &str) {
        if self.is_firefox {
            // Firefox's window cannot be as narrow as a phone, but the page's frame in it can.
            self.post("/moz/context", json!({"context": "chrome"}));
            self.run(&format!(
                "const frame = gBrowser.selectedBrowser; frame.style.minWidth = frame.style.maxWidth = '{width}px'; \
                 frame.browsingContext.prefersColorSchemeOverride = '{scheme}'; \
                 Services.prefs.setIntPref('ui.useOverlayScrollbars', 1)"
            ));
            self.post("/moz/context", json!({"context": "content"}));
            return self.wait_for(&format!(
                "innerWidth === {width} && matchMedia('(prefers-color-scheme: {scheme})').matches"
            ));
        }
        let metrics = json!({"width": width, "height": 850, "deviceScaleFactor": 1, "mobile": width < 600});
        let media = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        for (command, parameters) in
            [("Emulation.setDeviceMetricsOverride", metrics), ("Emulation.setEmulatedMedia", media)]
        {
            self.post("/goog/cdp/execute", json!({"cmd": command, "params": parameters}));
        }
    }
}

fn chromium_arguments() -> Vec<&'static str> {
    let mut arguments = vec![
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--window-size=1400,900",
    ];
    if is_root() {
        arguments.push("--no-sandbox");
    }
    arguments
}

#[cfg(unix)]
fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

#[cfg(not(unix))]
fn is_root() -> bool {
    false
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.agent.delete(&self.session).call();
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
