//! Just enough WebDriver to use a page as a reader would.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::becomes;

pub const ENTER: &str = "\u{e007}";
pub const DOWN: &str = "\u{e015}";
const CONTROL: &str = "\u{e009}";

pub struct Browser {
    driver: Child,
    agent: ureq::Agent,
    session: String,
}

impl Browser {
    pub fn start() -> Self {
        let mut driver = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .expect("chromedriver is on PATH");
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = lines
            .find_map(|line| Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned()))
            .unwrap();
        std::thread::spawn(move || lines.for_each(drop));
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        let mut browser = Self { driver, agent, session: format!("http://127.0.0.1:{port}/session") };

        let quiet = [
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
            "--window-size=1400,900",
        ];
        #[cfg(unix)]
        let is_root = rustix::process::geteuid().is_root();
        #[cfg(not(unix))]
        let is_root = false;
        let arguments: Vec<_> = quiet.into_iter().chain(is_root.then_some("--no-sandbox")).collect();
        let session =
            browser.post("", json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": arguments}}}}));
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

    pub fn emulate(&self, width: u32, scheme: &str) {
        let metrics = json!({"width": width, "height": 850, "deviceScaleFactor": 1, "mobile": width < 600});
        let media = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        for (command, parameters) in
            [("Emulation.setDeviceMetricsOverride", metrics), ("Emulation.setEmulatedMedia", media)]
        {
            self.post("/goog/cdp/execute", json!({"cmd": command, "params": parameters}));
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.agent.delete(&self.session).call();
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
