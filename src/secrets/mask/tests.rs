//! Tests what masking hides and what it leaves readable.

use fastrand::Rng;

use crate::secrets::tests::fill;
use crate::secrets::{MASK, Scanner};

/// `template` filled and masked, with `#` for each mask. `TOKEN` stands for a GitHub token.
fn masked(template: &str, mask: impl Fn(&Scanner, &str) -> String) -> String {
    let text = fill(&template.replace("TOKEN", "«ghp_{alnum:36}»"), &mut Rng::with_seed(1)).0;
    mask(&Scanner::default(), &text).replace(MASK, "#")
}

#[test]
fn a_line_with_a_secret_shows_its_names_and_no_value() {
    for (line, shown) in [
        ("connect(token='TOKEN', password='sunflower')", "connect(token='#', password='#')"),
        ("alice,sunflower,TOKEN", "#,#,#"),
        ("| prod | sunflower | TOKEN |", "| # | # | # |"),
        ("{\"a\": {\"pin\": 1234, \"t\": \"TOKEN\"}}", "{\"a\": {\"pin\": #, \"t\": \"#\"}}"),
        ("<pw>sunflower</pw><t>TOKEN</t>", "<pw>#</pw><t>#</t>"),
        ("sunflower:TOKEN", "#:#"),
        ("pin=sun=flower t=TOKEN", "pin=#=# t=#"),
        ("run --pin sunflower TOKEN", "run --pin # #"),
        ("x ? \"sun flower\" : \"TOKEN", "x ? \"#\" : \"#"),
        ("export const t = \"TOKEN\";", "export const t = \"#\";"),
    ] {
        assert_eq!(masked(line, |scanner, text| scanner.mask_content("a.txt", text)), shown);
        assert_eq!(masked(line, |scanner, text| scanner.mask(text).into_owned()), shown);
    }
}

#[test]
fn a_plain_word_is_a_value_in_data_but_not_in_a_sentence() {
    let line = "cannot read backup-TOKEN.txt, whose password is sunflower";
    assert_eq!(masked(line, |scanner, text| scanner.mask_content("", text)), "# # #, # # is #");
    assert_eq!(
        masked(line, |scanner, text| scanner.mask(text).into_owned()),
        "cannot read backup-#.txt, whose password is #"
    );
}

#[test]
fn the_lines_around_a_secret_show_nothing_like_a_key() {
    let text = "«{b64:40}»\r\nregion: west\r\n«AKIA{upper:16}»\r\n\r\npassword: sunflower\r\nother «{b64:40}»\r\npass: far\r\n";
    let shown = "#\r\nregion: west\r\n#\r\n\r\npassword: #\r\nother #\r\npass: far\r\n";
    assert_eq!(masked(text, |scanner, text| scanner.mask_content("", text)), shown);
    assert_eq!(masked(text, |scanner, text| scanner.mask(text).into_owned()), shown);
}

#[test]
fn a_secret_file_shows_nothing() {
    assert_eq!(masked("A=1\n\n# note\n", |scanner, text| scanner.mask_content("api/.env", text)), "#\n\n#\n");
    assert_eq!(masked("A=1\n", |scanner, text| scanner.mask_content(".env.example", text)), "A=1\n");
}

#[test]
fn a_secret_is_hidden_where_it_is_repeated_without_its_name() {
    let text = "password = 'WORD'\n\n\n\n\n\nretyped WORD twice".replace("WORD", &["Winter", "42!"].concat());
    let as_data = masked(&text, |scanner, text| scanner.mask_content("a.txt", text));
    assert_eq!(as_data, "password = '#'\n\n\n\n\n\n# # #");
    let as_sentence = masked(&text, |scanner, text| scanner.mask(text).into_owned());
    assert_eq!(as_sentence, "password = '#'\n\n\n\n\n\nretyped # twice");
}
