//! Docs that draw on several Doxygen projects.

use super::{all_findings, header};
use crate::support::{Outcome, Project, assert_holds, assert_lacks};

const BOTH: &str = "breathe_projects = {'gas': '../api/gas/xml', 'coil': '../api/coil/out/x'}\n";
const XML_INDEX: &str = "<doxygenindex><compound refid='lid'/></doxygenindex>";
const XML_PAGE: &str = "<doxygen><compounddef id='lid' kind='page'><compoundname>lid</compoundname><title>Lid</title>\
                        <detaileddescription><para>It shuts.</para></detaileddescription></compounddef></doxygen>";

fn two_projects(settings: (&str, &str), options: &str) -> Project {
    Project::new(&[
        settings,
        ("docs/index.rst", &page(options)),
        ("api/gas/Doxyfile", "INPUT = ../../include/gas\n"),
        ("api/coil/Doxyfile", "INPUT = ../../include/coil\nOUTPUT_DIRECTORY = out\nXML_OUTPUT = x\n"),
        ("include/gas/a.h", &header("Lights the gas.")),
        ("include/coil/a.h", &header("Powers the coil.")),
    ])
}

fn page(options: &str) -> String {
    format!("Home\n====\n\n.. doxygenfunction:: start\n   {options}\n")
}

#[track_caller]
fn assert_shows_only(project: &Project, wanted: &str) {
    let article = project.article("index.html");
    let shown: Vec<&str> = ["gas", "coil"].into_iter().filter(|it| article.contains(&format!("the {it}."))).collect();
    assert_eq!(shown, [wanted], "{article}");
}

#[test]
#[ignore = "needs Doxygen"]
fn a_directive_picks_its_project_and_only_that_one_runs() {
    let project = two_projects(("docs/conf.py", &format!("{BOTH}breathe_default_project = 'coil'\n")), ":project: gas");
    assert_eq!(project.run(&["--strict"]).stderr.matches("Ran Doxygen").count(), 1);
    assert_shows_only(&project, "gas");
    for (options, wanted) in
        [("", "coil"), (":path: ../api/gas/xml", "gas"), (":project: coil\n   :path: ../api/gas/xml", "coil")]
    {
        project.write("docs/index.rst", page(options));
        assert_shows_only(&project, wanted);
    }
    assert_lacks(&project.run(&["--strict"]).stderr, &["Ran Doxygen"]);
}

#[test]
#[ignore = "needs Doxygen"]
fn a_path_option_finds_its_doxyfile_without_any_setting() {
    let project = two_projects(("docs/conf.py", ""), ":path: ../api/coil/out/x");
    assert_shows_only(&project, "coil");
}

#[test]
fn a_project_that_cannot_be_found_is_reported_without_doxygen() {
    let project = two_projects(("docs/conf.py", BOTH), ":project: coils");
    let finding = || {
        let [record] = &project.records()[..] else { panic!("{:?}", project.findings()) };
        format!("{} {} {}", record["line"], record["message"], record["help"])
    };
    assert_holds(&finding(), &["4 ", "no Doxygen project is named `coils`", "did you mean `coil`?"]);
    project.write("docs/index.rst", page(""));
    assert_holds(&finding(), &["none is the default", "default-project"]);
    project.write("docs/index.rst", page(":path: nowhere"));
    assert_holds(&finding(), &["`nowhere` holds no XML"]);
    project.write("docs/index.rst", page(":project: gas"));
    std::fs::remove_file(project.path("api/gas/Doxyfile")).unwrap();
    assert_holds(&finding(), &["neither a Doxyfile nor XML", "[api.projects.gas]"]);
}

#[test]
#[ignore = "needs Doxygen"]
fn a_computed_project_gets_the_doxyfile_that_is_called_like_it() {
    let conf = "import os\nbreathe_projects = {name: os.environ[name] for name in ['gas', 'coil']}\n";
    let project = two_projects(("docs/conf.py", conf), ":project: gas");
    project.write("docs/coil.dox", "INPUT = ../include/coil\n");
    project.write("docs/other/Doxyfile", "PROJECT_NAME = Gas\nINPUT = ../../include/gas\n");
    assert_shows_only(&project, "gas");
    project.write("docs/index.rst", page(":project: anything"));
    assert_shows_only(&project, "coil");
}

#[test]
#[ignore = "needs Doxygen"]
fn paths_that_conf_py_puts_together_are_followed() {
    let conf = "here = os.path.dirname(os.path.abspath(__file__))\nroot = Path(__file__).resolve().parent.parent\n\
                breathe_projects = {'gas': os.path.join(here, '..', 'api', 'gas', 'xml')}\n\
                breathe_projects['coil'] = str(root / 'api' / 'coil') + '/out/x'\n";
    let project = two_projects(("docs/conf.py", conf), ":project: gas");
    assert_shows_only(&project, "gas");
    project.write("docs/index.rst", page(":project: coil"));
    assert_shows_only(&project, "coil");
}

#[test]
#[ignore = "needs Doxygen"]
fn without_a_project_a_directive_uses_the_doxyfile_whose_pages_are_listed() {
    let project = two_projects(("docs/a/Doxyfile", "INPUT = ../../include/gas\n"), "\n.. toctree::\n\n   b/html/index");
    project.write("docs/b/Doxyfile", "INPUT = ../../include/coil\n");
    assert_shows_only(&project, "coil");
}

#[test]
#[ignore = "needs Doxygen"]
fn the_api_table_wins_over_conf_py_for_the_default_project() {
    let project = two_projects(("docs/conf.py", "breathe_projects = {'k': '../api/gas/xml'}\n"), ":project: k");
    project.write("docs/docsbuild.toml", "[api]\ninput = ['../include/coil']\n");
    assert_shows_only(&project, "coil");
}

#[test]
#[ignore = "needs Doxygen"]
fn each_project_in_the_settings_can_have_reference_pages() {
    let settings = "[api]\ninput = ['../include/coil']\n[api.projects.gas]\ndoxyfile = '../api/gas/Doxyfile'\n";
    let project = two_projects(("docs/docsbuild.toml", settings), "");
    project.write("docs/index.rst", "Home\n====\n\n.. toctree::\n\n   api/index\n   api/gas/index\n");
    assert_eq!(all_findings(&project), [""; 0]);
    assert_holds(&project.article("api/a_8h.html"), &["Powers the coil."]);
    assert_holds(&project.article("api/gas/a_8h.html"), &["Lights the gas."]);

    project.write("docs/docsbuild.toml", format!("{settings}folder = 'gas'\n"));
    project.write("docs/index.rst", "Home\n====\n\n.. toctree::\n\n   api/index\n");
    assert_eq!(project.findings(), ["unindexed-page docs/docsbuild.toml:3:1"]);
}

#[test]
#[ignore = "needs Doxygen"]
fn autodoxygenfile_reads_the_sources_with_conf_pys_options() {
    let conf = "breathe_projects_source = {'k': ('../include', ['k.h'])}\n\
                breathe_doxygen_config_options = {'PREDEFINED': 'HAS_STEAM'}\n\
                breathe_doxygen_aliases = {'hot': 'Mind the steam.'}\n";
    let project = Project::new(&[
        ("docs/conf.py", conf),
        ("docs/index.rst", "Home\n====\n\n.. autodoxygenfile:: k.h\n   :project: k\n"),
        ("include/k.h", "/** @file */\n#ifdef HAS_STEAM\n/** \\hot */\nvoid steam(void);\n#endif\n"),
    ]);
    assert_holds(&project.article("index.html"), &["Mind the steam."]);
}

#[test]
fn xml_that_no_doxyfile_writes_is_read_without_doxygen() {
    let project = Project::new(&[
        ("docs/conf.py", "breathe_projects = {'k': '../build/xml'}\n"),
        ("docs/index.rst", "Home\n====\n\n.. doxygenpage:: lid\n"),
        ("build/xml/index.xml", XML_INDEX),
        ("build/xml/lid.xml", XML_PAGE),
    ]);
    for command in ["doctor", "--strict"] {
        Outcome::of(project.command(&[command]).env("PATH", "")).expect(0, &[]);
    }
    assert_holds(&project.read("docs/_build/html/index.html"), &["It shuts."]);
}

#[cfg(unix)]
#[test]
fn a_step_may_write_the_xml() {
    let settings = "[api.projects.k]\nxml = 'made'\n\
                    [[step]]\nname = 'xml'\nrun = ['cp', '-R', '../kept', 'made']\noutputs = ['made']\n";
    let project = Project::new(&[
        ("docs/docsbuild.toml", settings),
        ("docs/index.rst", "Home\n====\n\n.. doxygenpage:: lid\n"),
        ("kept/index.xml", XML_INDEX),
        ("kept/lid.xml", XML_PAGE),
    ]);
    assert_eq!(project.findings(), [""; 0]);
    assert_holds(&project.article("index.html"), &["It shuts."]);
}
