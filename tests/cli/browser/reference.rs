//! The reference with long names: its layout, its outline, folded signatures and previews.

use serde_json::json;

use super::webdriver::{ESCAPE, TAB};
use super::{accessibility_faults, built};
use crate::support::Project;

fn urn() -> Project {
    Project::copy_of("tests/fixtures/headers/entries")
}

#[test]
#[ignore = "needs a browser, Doxygen and axe-core"]
fn long_names_leave_room_for_descriptions() {
    let project = urn();
    let browser = built(&project, "index.html");
    let overflowing = "return [document.documentElement, ...document.querySelectorAll('article :is(dt, dd, .table, dt code)')] \
                       .filter((it) => it.scrollWidth > it.clientWidth + 1 && it.clientWidth > 0).map((it) => it.outerHTML.slice(0, 200))";
    let narrow = "return [...document.querySelectorAll('.fields dd, .overview td + td')].filter((it) => it.offsetWidth < 280).map((it) => it.innerText)";
    for page in ["index", "api/urn_8h", "api/annotated"] {
        for (width, scheme) in [(390, "dark"), (700, "light"), (1280, "dark"), (1920, "light")] {
            browser.emulate(width, scheme);
            browser.open(&format!("file://{}/{page}.html", project.path("docs/_build/html").display()));
            assert_eq!(browser.run(overflowing), json!([]), "{page} at {width} px");
            assert_eq!(browser.run(narrow), json!([]), "{page} at {width} px");
            if page == "index" {
                assert_eq!(accessibility_faults(&browser), json!([]), "at {width} px");
            }
        }
    }
}

#[test]
#[ignore = "needs a browser and Doxygen"]
fn the_outline_lists_members_and_a_family_unfolds() {
    let project = urn();
    let browser = built(&project, "index.html");
    let outline = [
        "Scaling",
        "The rest",
        "urn_undescribed",
        "urn_level",
        "urn_tip",
        "urn_configure_heating_element_thermal_protection_service",
        "urn_status_t",
    ];
    assert_eq!(
        browser.run("return [...document.querySelectorAll('.page-outline a')].map((it) => it.textContent)"),
        json!(outline)
    );

    let unfolded =
        "return [...document.querySelectorAll('#scaling + dl .head + .indented')].map((it) => it.checkVisibility())";
    assert_eq!(browser.run(unfolded), json!([false, false, true]));
    browser.click("pre a[href$='urn_dscale']");
    assert_eq!(browser.run(unfolded), json!([true, false, true]));
    browser.click("dt:has([id='c.urn_iscale']) summary");
    assert_eq!(browser.run(unfolded), json!([true, true, true]));
}

#[test]
#[ignore = "needs a browser, Doxygen and axe-core"]
fn a_link_to_a_symbol_shows_its_declaration_and_brief() {
    let project = urn();
    let browser = built(&project, "index.html");
    let preview = "document.querySelector('[role=tooltip]')";
    // It has the description of its family.
    browser.point("mouse", "pre a[href$='urn_dscale']");
    browser.wait_for(&format!(
        "{preview}.querySelector('strong').textContent === 'urn_dscale' && {preview}.lastChild.textContent === 'Multiplies temperatures.'"
    ));
    assert_eq!(accessibility_faults(&browser), json!([]));
    browser.press(ESCAPE);
    browser.wait_for(&format!("!{preview}"));

    // From the keyboard, to the page of a struct whose comment looks like markup.
    browser.open(&format!("file://{}", project.path("docs/_build/html/api/annotated.html").display()));
    browser.run("document.querySelector('.table').focus()");
    browser.press(TAB);
    browser.wait_for(&format!(
        "{preview}.lastChild.textContent === 'Settings of the element, such as <img src=x>.' \
         && document.activeElement.getAttribute('aria-describedby') === {preview}.id"
    ));
    assert_eq!(browser.run("return document.images.length"), 0);
}
