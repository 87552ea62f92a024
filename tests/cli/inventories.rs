//! Links into other projects. Downloads go to a loopback server of the test's own, and nowhere else.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use flate2::Compression;
use flate2::write::ZlibEncoder;

use crate::support::{Outcome, Project, assert_holds, assert_lacks};

/// What Sphinx 9.0 wrote for the folder `urn` beside it.
const URN: &[u8] = include_bytes!("../fixtures/inventories/urn.inv");
const FROM_FILE: &str = "[inventories.Tea]\nurl = 'https://example.org/urn/'\nfile = 'urn.inv'\n";
const ALLOWED: &str = "[external]\nallow-private = true\n";

/// A status with any further headers, and a body.
type Response = (String, Vec<u8>);

struct Server {
    url: String,
    responses: Arc<Mutex<BTreeMap<String, Response>>>,
    /// The head of each.
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let server = Self { url, responses: Arc::default(), requests: Arc::default() };
        let (responses, requests) = (server.responses.clone(), server.requests.clone());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
                let response = responses.lock().unwrap().get(head.split(' ').nth(1).unwrap()).cloned();
                let (status, body) = response.unwrap_or(("404 Not Found".to_owned(), Vec::new()));
                requests.lock().unwrap().push(head);
                let head = format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
                // The client hangs up on a body that is too long.
                let _ = stream.write_all(&[head.as_bytes(), &body].concat());
            }
        });
        server
    }

    fn answer(&self, path: &str, status: &str, body: &[u8]) {
        self.responses.lock().unwrap().insert(path.to_owned(), (status.to_owned(), body.to_vec()));
    }
}

fn run_without_proxy(project: &Project, arguments: &[&str]) -> Outcome {
    let mut command = project.command(arguments);
    for name in ["ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY"] {
        command.env_remove(name).env_remove(name.to_lowercase());
    }
    Outcome::of(&mut command)
}

fn with_file(page: (&str, &str)) -> Project {
    let project = Project::new(&[page, ("docs/docsbuild.toml", FROM_FILE)]);
    project.write("docs/urn.inv", URN);
    project
}

/// Each link into Urn's site, as `text -> address`.
fn links(article: &str) -> Vec<String> {
    let link = |rest: &str| {
        let (address, rest) = rest.split_once('"').unwrap();
        let content = rest.split_once("</a>").unwrap().0;
        let text: String = content.split('<').map(|piece| piece.split_once('>').unwrap().1).collect();
        format!("{text} -> {address}")
    };
    article.split("href=\"https://example.org/urn/").skip(1).map(link).collect()
}

fn messages(project: &Project) -> Vec<String> {
    let line =
        |it: &serde_json::Value| format!("{}: {}; {}", it["severity"], it["message"], it["help"]).replace('"', "");
    project.records().iter().map(line).collect()
}

#[test]
fn every_form_of_rest_leads_into_the_other_project() {
    let forms = [
        (":doc:`Tea:guide/filling`", "Filling the urn -> guide/filling.html"),
        (":doc:`that <Tea:index>`", "that -> index.html"),
        (":ref:`Tea:Cold Water`", "Use cold water -> guide/filling.html#cold-water"),
        (":ref:`cold water`", "Use cold water -> guide/filling.html#cold-water"),
        (":any:`URN_MAX`", "URN_MAX -> index.html#c.URN_MAX"),
        (":term:`Tea:rolling boil`", "rolling boil -> index.html#term-Rolling-Boil"),
        (":option:`urnctl --fill`", "urnctl --fill -> index.html#cmdoption-urnctl-fill"),
        (":envvar:`URN_HOME`", "URN_HOME -> index.html#envvar-URN_HOME"),
        (":c:func:`urn_fill`", "urn_fill() -> index.html#c.urn_fill"),
        (":cpp:func:`Tea:urn_fill`", "urn_fill() -> index.html#c.urn_fill"),
        (":c:member:`urn_t.litres`", "urn_t.litres -> index.html#c.urn_t.litres"),
        (":cpp:func:`~tea::steep`", "steep() -> index.html#_CPPv4N3tea5steepEi"),
        (":py:func:`urn.pour`", "urn.pour() -> index.html#urn.pour"),
        (":external:doc:`index`", "Urn -> index.html"),
        (":external+Tea:py:mod:`it <urn>`", "it -> index.html#module-urn"),
        (":external+Tea:std:ref:`search`", "Search Page -> search.html"),
        (":external:rst:dir:`brew`", "brew -> index.html#directive-brew"),
    ];
    let text: String = forms.iter().map(|(form, _)| format!("{form}\n")).collect();
    let project = with_file(("docs/index.rst", &format!("Home\n====\n\n{text}")));
    assert_eq!(messages(&project), [""; 0]);
    let article = project.article("index.html");
    assert_eq!(links(&article), forms.map(|(_, link)| link));
    assert_holds(&article, &["title=\"Urn 2.1\""]);
}

#[test]
fn every_form_of_myst_leads_into_the_other_project() {
    let forms = [
        ("{external+Tea:doc}`guide/filling`", "Filling the urn -> guide/filling.html"),
        ("{doc}`Tea:guide/filling`", "Filling the urn -> guide/filling.html"),
        ("<inv:#urn_fill>", "urn_fill -> index.html#c.urn_fill"),
        ("[](inv:Tea:std:doc#index)", "Urn -> index.html"),
        ("[boil](inv:T*:*:term#Rolling%20Boil)", "boil -> index.html#term-Rolling-Boil"),
        ("<inv:Tea:py#*.pour>", "urn.pour -> index.html#urn.pour"),
        ("[](#urn_t)", "urn_t -> index.html#c.urn_t"),
        ("[a](Tea:guide/filling)", "a -> guide/filling.html"),
    ];
    let text: String = forms.iter().map(|(form, _)| format!("{form}\n")).collect();
    let project = with_file(("docs/index.md", &format!("# Home\n\n{text}")));
    assert_eq!(messages(&project), [""; 0]);
    assert_eq!(links(&project.article("index.html")), forms.map(|(_, link)| link));
}

#[test]
fn a_signature_links_foreign_types_and_these_docs_come_first() {
    let page = "Home\n====\n\n.. c:function:: void lift(struct urn_t *urn, int litres)\n\n.. c:function:: int urn_fill(void)\n\n\
                :c:func:`urn_fill`\n\n.. cpp:function:: void tea::pot::add(const Leaf<int> &leaf)\n";
    let project = with_file(("docs/index.rst", page));
    let expected = ["urn_t -> index.html#c.urn_t", "Leaf -> index.html#_CPPv4I0EN3tea4LeafE"];
    assert_eq!(links(&project.article("index.html")), expected);
}

#[test]
fn a_mistyped_name_is_reported_with_the_near_one() {
    let page = "Home\n====\n\n:doc:`Tea:guide/filing` :doc:`Tea:filling` :ref:`cold watr` :c:func:`Tea:urn_fil`\n\
                :external:py:func:`urn.por` :external+Te:doc:`index` :doc:`guide/filling` :c:func:`urn_fil`\n";
    assert_eq!(
        messages(&with_file(("docs/index.rst", page))),
        [
            "error: the project `Tea` has no page `guide/filing`; did you mean `guide/filling`?",
            "error: the project `Tea` has no page `filling`; did you mean `guide/filling`?",
            "error: no label is named `cold watr`; did you mean `cold water`?",
            "error: the project `Tea` has no symbol `urn_fil`; did you mean `urn_fill`?",
            "error: no other project has a symbol `urn.por`; did you mean `urn.pour`?",
            "warning: no project is named `Te`; did you mean `Tea`?",
            "error: no page or file is named `guide/filling`; correct the link, or add what it names",
            "warning: no symbol is named `urn_fil`; did you mean `urn_fill`?",
        ]
    );
}

#[test]
fn a_site_beside_this_one_is_linked_by_a_relative_path() {
    let conf =
        "intersphinx_mapping = {'urn': ('../urn', ('nope.inv', '../urn.inv'))}\nintersphinx_disabled_reftypes = []\n";
    let project = Project::new(&[
        ("docs/conf.py", conf),
        ("docs/index.md", "# Home\n\n- a/b\n"),
        ("docs/a/b.md", "# B\n\n{doc}`/guide/filling`\n"),
    ]);
    project.write("urn.inv", URN);
    assert_holds(&project.article("a/b.html"), &["href=\"../../urn/guide/filling.html\""]);
}

#[test]
fn fetch_fills_the_cache_and_all_else_works_from_there() {
    let server = Server::start();
    server.answer("/urn/objects.inv", "302 Found\r\nLocation: ../new/objects.inv", b"");
    server.answer("/new/objects.inv", "200 OK", URN);
    let url = server.url.replace("//", "//reader:word@");
    let project = Project::new(&[
        ("docs/conf.py", &format!("intersphinx_mapping = {{'urn': ('{url}/urn', None)}}\n")),
        ("docs/index.md", "# Home\n\n{doc}`urn:index` {doc}`urn:nope` {ref}`cold water`\n"),
    ]);
    project
        .run(&["build"])
        .expect(0, &["links into `urn` are neither made nor checked until you run `docsbuild fetch`"]);
    assert_eq!(project.findings(), ["unresolved-reference docs/index.md:3:34"]);
    run_without_proxy(&project, &["fetch"]).expect(2, &["`allow-private`"]);
    assert_eq!(server.requests.lock().unwrap().len(), 0);

    project.write("docs/docsbuild.toml", ALLOWED);
    run_without_proxy(&project, &["build", "--fetch"]).expect(1, &["Fetched the inventory of `urn`: 22 names"]);
    assert_holds(&server.requests.lock().unwrap()[0], &["Basic cmVhZGVyOndvcmQ="]);
    assert_eq!(project.findings(), ["broken-link docs/index.md:3:18"]);
    let article = project.article("index.html");
    assert_holds(&article, &[&format!("href=\"{}/urn/index.html\"", server.url)]);
    assert_lacks(&article, &["reader"]);
    assert_eq!(server.requests.lock().unwrap().len(), 2);
}

#[test]
fn a_bad_download_is_refused_and_the_last_good_copy_stays() {
    let server = Server::start();
    server.answer("/mirror.inv", "200 OK", URN);
    let settings = format!(
        "{ALLOWED}[inventories.urn]\nurl = 'https://example.org/urn'\ndownload = ['{0}/gone', '{0}/mirror.inv']\n",
        server.url
    );
    let project =
        Project::new(&[("docs/docsbuild.toml", &settings), ("docs/index.md", "# Home\n\n{doc}`urn:index`\n")]);
    run_without_proxy(&project, &["fetch"]).expect(0, &[]);

    let mut bomb = ZlibEncoder::new(b"# Sphinx inventory version 2\n#\n#\n# zlib\n".to_vec(), Compression::fast());
    bomb.write_all(&vec![b'\n'; 65 << 20]).unwrap();
    for (status, body, reason) in [
        ("500 Broken", &b""[..], "answers 500"),
        ("200 OK", b"<html>Sign in</html>", "is no inventory"),
        ("200 OK", &URN[..URN.len() - 40], "is damaged"),
        ("200 OK", b"# Sphinx inventory version 3\n", "newer than version 2"),
        ("200 OK", &vec![b'#'; 17 << 20], "is larger than 16 MiB"),
        ("200 OK", &bomb.finish().unwrap(), "is larger than 64 MiB when unpacked"),
        ("302 Found\r\nLocation: /mirror.inv", b"", "redirects more than 30 times"),
    ] {
        server.answer("/mirror.inv", status, body);
        run_without_proxy(&project, &["fetch"]).expect(2, &[reason, "the last good copy stays"]);
    }
    run_without_proxy(&project, &["build", "--fetch", "--strict"]).expect(0, &["cannot fetch the inventory of `urn`"]);
    assert_eq!(links(&project.article("index.html")), ["Urn -> index.html"]);
}

#[test]
fn a_file_that_is_no_inventory_is_reported_at_its_setting() {
    let project = with_file(("docs/index.md", "# Home\n\n{doc}`Tea:index`\n"));
    project.write("docs/urn.inv", "Not Found");
    assert_eq!(project.findings(), ["invalid-setting docs/docsbuild.toml:3:8"]);
    project.write("docs/urn.inv", "# Sphinx inventory version 1\n# Project: Old\n# Version: 1\nurn mod a.html\n");
    project.write("docs/index.md", "# Home\n\n{py:mod}`urn`\n");
    assert_eq!(links(&project.article("index.html")), ["urn -> a.html#module-urn"]);
}

#[test]
fn rocm_docs_takes_its_projects_from_a_list_and_init_carries_that_over() {
    let server = Server::start();
    let list = format!(
        "version: 1\nprojects:\n  kettle: {0}/kettle/${{version}}\n  bare: {0}/bare\n  unused: {0}/unused\n  urn:\n    \
         target: {0}/urn/${{version}}\n    development_branch: next\n    valid_versions: [docs-6.1.0, docs-6.4.0]\n",
        server.url
    );
    server.answer("/projects.yaml", "200 OK", list.as_bytes());
    for path in ["urn/latest", "urn/next", "urn/docs-6.1.0"] {
        server.answer(&format!("/{path}/objects.inv"), "200 OK", URN);
    }
    let project = Project::new(&[
        (
            "docs/conf.py",
            "extensions = ['rocm_docs']\nexternal_projects = ['urn', 'bare']\nexternal_projects_current_project = 'kettle'\n",
        ),
        ("docs/.sphinx/_toc.yml.in", "root: index\nentries:\n- url: ${project:unused}\n  title: Unused\n"),
        ("docs/index.md", "# Home\n\n{doc}`urn:index`\n"),
    ]);
    project.run(&["check"]).expect(0, &["links into other projects are neither made nor checked"]);
    project.run(&["init"]).expect(0, &[]);
    std::fs::remove_file(project.path("docs/conf.py")).unwrap();
    let settings = project.read("docs/docsbuild.toml");
    let usual = "https://raw.githubusercontent.com/ROCm/rocm-docs-core/develop/src/rocm_docs/data/projects.yaml";
    assert_holds(&settings, &[usual]);
    assert_lacks(&settings, &["external-references"]);
    project.write("docs/docsbuild.toml", settings.replace(usual, &format!("{}/projects.yaml", server.url)) + ALLOWED);

    for (branch, version) in [("topic", "latest"), ("develop", "next"), ("docs/6.2.1", "docs-6.1.0")] {
        let outcome =
            run_without_proxy(&project, &["build", "--fetch", "--strict", "--set", &format!("branch={branch}")]);
        outcome.expect(0, &["the list of projects: 4 projects", "Went without the inventory of `bare`"]);
        assert_lacks(&outcome.stderr, &["note", "`unused`"]);
        let page = project.read("docs/_build/html/index.html");
        assert_holds(&page, &[&format!("/urn/{version}/index.html\""), &format!("{}/unused\"", server.url)]);
    }
}
