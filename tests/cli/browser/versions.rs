//! The switcher and the banner of a site with many versions.

use super::webdriver::Browser;
use crate::versions::{publish, with_releases};

fn switch_to(browser: &Browser, folder: &str) {
    browser.click(".version-switcher summary");
    browser.click(&format!(".version-switcher a[href*='/{folder}/']"));
}

#[test]
#[ignore = "needs a browser"]
fn the_switcher_keeps_the_place_or_says_that_it_cannot() {
    let project = with_releases();
    publish(&project, &["--versions"]).expect(0, &[]);
    let (browser, top) = (Browser::start(), format!("file://{}", project.path("site").display()));
    let arrives = |place: &str, notes: &str| {
        let shown = "[...document.querySelectorAll('[role=note]')].map((it) => it.innerText).join('|')";
        browser.wait_for(&format!(
            "location.href === '{top}/{place}' && document.querySelector('.version-switcher') && {shown} === '{notes}'"
        ));
    };
    let old = "These are the docs of v1.9, an older release. Go to v1.10, the latest release.";
    let unreleased = "These are the docs of latest, which is not a release. Go to v1.10, the latest release.";

    browser.open(&format!("{top}/stable/guide.html#use"));
    arrives("stable/guide.html#use", "");
    switch_to(&browser, "v1.9");
    arrives("v1.9/guide.html#use", old);

    browser.run("location.hash = 'coal'");
    switch_to(&browser, "latest");
    arrives("latest/guide.html#coal", &format!("{unreleased}|The part “#coal” of this page does not exist in latest."));

    browser.open(&format!("{top}/v1.9/stove.html"));
    browser.click(".version-banner a");
    arrives("stable/index.html", "The page “Stove” does not exist in v1.10, so this is its first page.");
}
