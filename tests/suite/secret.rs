use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};

use crate::harness::{Repo, token};

const NOTHING: [&str; 0] = [];

/// Enough other lines that an edited copy still reads as the same file.
fn module(extra: &str) -> String {
    format!("import os\nimport sys\n\nkey = \"{}\"\n{extra}", token(1))
}

fn with_old_secret() -> Repo {
    let repo = Repo::guarded();
    repo.commit_unguarded(&[("old.py", &module(""))], "Old");
    repo
}

#[test]
fn no_encoding_or_diff_setting_hides_a_token() {
    let repo = Repo::guarded();
    let text = format!("é\n{}\n", token(1));
    let utf16 =
        |order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect::<Vec<_>>();
    repo.stage(".gitattributes", "*.txt -diff\n")
        .stage("be.txt", utf16(u16::to_be_bytes))
        .stage("binary.dat", [b"\0\x01\xfe\n\0", token(1).as_bytes(), b"\0\xff"].concat())
        .stage("latin1.txt", [b"\xe9\n", token(1).as_bytes()].concat())
        .stage("le.txt", utf16(u16::to_le_bytes))
        .stage("协作 a.txt", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    repo.sh("git config diff.noprefix true && git config diff.external false").ok();
    let expected =
        ["be.txt", "binary.dat", "latin1.txt", "le.txt", "协作 a.txt"].map(|path| format!("secret {path}:2"));
    assert_eq!(repo.env("DWGIT_ALLOW", "encoding").findings(&["check"]), expected);
}

/// Asserts that a commit of each file is refused for a secret with this title.
fn assert_refused_as(title: &str, files: &[(&str, String)]) {
    for (path, content) in files {
        Repo::guarded().stage(path, content).commit("Add").refused("secret").says(&format!("{title} in this file"));
    }
}

#[test]
fn a_token_is_found_as_a_shell_variables_default() {
    let random = &token(1)[4..];
    assert_refused_as("Hugging Face token", &[("run.sh", format!("HF=${{1:-hf_{}}}\n", &random[..34]))]);
    let [header, claims] = [r#"{"alg":"HS256"}"#, r#"{"role":"admin"}"#].map(|it| BASE64_URL_SAFE_NO_PAD.encode(it));
    assert_refused_as("JSON Web Token", &[("run.sh", format!("JWT=${{1:-{header}.{claims}.{random}}}\n"))]);
}

#[test]
fn a_seed_phrase_is_found_at_any_length_with_or_without_quotes() {
    let words = ["absorb", "acoustic", "actress", "advance", "aerobic", "affair"];
    let (short, long) = (words.repeat(2).join(" "), words.repeat(4).join(" "));
    let files = [
        ("a.ts", format!("const mnemonic: string = process.env.WALLET || '{long}';\n")),
        ("a.js", format!("const phrase = \"{short}\";\n")),
        ("a.yml", format!("mnemonic: {short}\r\n")),
        ("a.sh", format!("MNEMONIC=\"${{MNEMONIC:-{long}}}\"\n")),
    ];
    assert_refused_as("wallet seed phrase", &files);
    Repo::guarded().stage("a.md", format!("The phrase: {short}, or so.\n")).commit("Add").silent();
}

#[test]
fn a_private_key_is_found_as_a_jwk_in_any_quotes_and_as_wrapped_der() {
    let random: String = (1..5).map(|seed| token(seed)[4..].to_owned()).collect();
    let jwk = format!(r#"{{"kty": "EC", "d": "{}"}}"#, &random[..43]);
    let der = BASE64_STANDARD.encode([b"\x30\x77\x02\x01\x01\x04\x20", &random.as_bytes()[..114]].concat());
    let files = [
        ("openapi.yml", format!("example:\n  key: {jwk}\n")),
        ("a.py", format!("key = {}\n", jwk.replace('"', "'"))),
        ("a.json", serde_json::json!({ "jwk": jwk }).to_string()),
        ("a.js", format!("const jwk = {{\n  d: '{}',\n  kty: 'EC',\n}};\n", &random[..43])),
        ("b.js", format!("use({{kty:\"EC\",d:\"{}\"}});\n", &random[..43])),
        ("key.txt", format!("{}\n{}\n{}\n", &der[..76], &der[76..152], &der[152..])),
    ];
    assert_refused_as("private key", &files);
    Repo::guarded().stage("start.txt", format!("{}\n", &der[..76])).commit("Add").silent();
    let public = format!("use({{ kty: 'EC', kid: '{}', x: '{}' }});\n", &random[..43], &random[43..86]);
    Repo::guarded().stage("a.js", public).commit("Add").silent();
}

#[test]
fn a_private_key_is_found_in_base64_after_a_byte_order_mark() {
    let body: String = (1..5).map(|seed| token(seed)[4..].to_owned()).collect();
    let [begin, end] = ["BEGIN", "END"].map(|edge| format!("-----{edge} PRIVATE KEY-----"));
    let pem = format!("\u{feff}{begin}\r\n{body}\r\n{end}\r\n");
    let utf16: Vec<u8> = pem.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files = [pem.as_bytes(), &utf16].map(|file| ("a.yml", format!("data: {}\n", BASE64_STANDARD.encode(file))));
    assert_refused_as("private key", &files);
}

#[test]
fn a_urls_credential_is_found_before_an_empty_password_and_with_a_comma() {
    let key = &token(1)[4..];
    let urls = [
        format!("https://{key}:@api.shop.io"),
        format!("https://{key}:x-oauth-basic@git.shop.io"),
        format!("postgres://app:{},{}@db.shop.io/app", &key[..8], &key[8..16]),
        format!("postgres://app:{}@db.shop.io/app", "Kestrel,Harbor73"),
        format!("app:{},{}@tcp(db:3306)/app", &key[..8], &key[8..16]),
    ];
    let repo = Repo::guarded();
    repo.stage("urls.txt", urls.join("\n"));
    assert_eq!(repo.findings(&["check"]), [1, 2, 3, 4, 5].map(|line| format!("secret urls.txt:{line}")));
    let harmless = format!(
        "https://shop.io:8443,{key},jo@shop.io\nhttps://shop.io,10:30,{key}@shop.io\nhttps://{key}:$SECRET@shop.io\n"
    );
    repo.stage("urls.txt", harmless).commit("Add").silent();
}

#[test]
fn a_jwt_whose_expiry_is_zero_has_not_expired() {
    let [header, claims] = [r#"{"alg":"HS256"}"#, r#"{"exp":0}"#].map(|json| BASE64_URL_SAFE_NO_PAD.encode(json));
    assert_refused_as("JSON Web Token", &[("a.txt", format!("{header}.{claims}.{}\n", &token(1)[4..]))]);
}

#[test]
fn a_password_is_found_in_a_row_added_far_down_an_insert() {
    let rows = format!("INSERT INTO users (name, password) VALUES\n{}", "('someone', NULL),\n".repeat(90));
    let repo = Repo::guarded();
    repo.stage("users.sql", format!("{rows}('last', NULL);\n")).commit("Add").silent();
    repo.stage("users.sql", format!("{rows}('ops', '{}'),\n('last', NULL);\n", &token(1)[4..20]));
    assert_eq!(repo.findings(&["check"]), ["secret users.sql:92"]);
}

#[test]
fn a_token_deep_in_one_long_line_is_found_and_shown_briefly() {
    let repo = Repo::guarded();
    let filler = "function(a){return a+1};".repeat(20_000);
    let run = repo.stage("app.min.js", format!("{filler}x(\"{}\");{filler}", token(1))).dwgit(&["check"]);
    assert!(run.exits(1).never_says(&token(1)[4..]).stdout.len() < 1500);
}

#[test]
fn a_token_in_a_path_is_found_and_masked_in_every_rule() {
    let repo = Repo::guarded();
    repo.stage(&format!("{}.bak", token(1)), "a\n");
    for format in ["human", "json", "sarif", "github", "gitlab"] {
        repo.dwgit(&["check", "--format", format])
            .exits(1)
            .says("in the file's path")
            .says("temp-file")
            .never_says(&token(1)[4..]);
    }
}

#[test]
fn every_secret_on_a_shown_line_is_masked() {
    let repo = with_old_secret();
    let line = format!("keys = [\"{}\", \"{}\"]\n", token(1), token(2));
    let conflict = format!("{} {}\na\n{}\nb\n{} x\n", "<".repeat(7), token(1), "=".repeat(7), ">".repeat(7));
    repo.stage("old.py", line)
        .stage("c.txt", conflict)
        .write("dwgit.toml", "[[allow]]\nrule = \"secret\"\npaths = [\"c.txt\"]\nreason = \"x\"\n");
    repo.dwgit(&["check"])
        .says("conflict-marker")
        .says("keys = [")
        .never_says(&token(1)[4..])
        .never_says(&token(2)[4..]);
}

#[test]
fn an_old_secret_blocks_no_edit_reformat_rename_move_or_deletion() {
    let repo = with_old_secret();
    for content in
        [module("more = 1\n"), module("").replace("key =", "if True: renamed ="), module("").replace('\n', "\r\n")]
    {
        assert_eq!(repo.stage("old.py", content).findings(&["check"]), NOTHING);
    }
    assert_eq!(repo.stage("old.py", "import os\n").stage("moved.py", module("")).findings(&["check"]), NOTHING);
    repo.git(&["rm", "-qf", "old.py"]).ok();
    assert_eq!(repo.stage("moved.py", module("more = 1\n")).findings(&["check"]), NOTHING);
    repo.git(&["rm", "-qf", "moved.py"]).ok();
    repo.commit("Delete").silent();
}

#[test]
fn another_copy_of_an_old_secret_is_new() {
    let repo = with_old_secret();
    repo.stage("old.py", format!("first = \"{}\"\n{}", token(1), module("last = 1\n"))).stage("copy.py", module(""));
    assert_eq!(repo.findings(&["check"]), ["secret copy.py:4", "secret old.py:1"]);
}

#[test]
fn a_secret_that_leaves_a_waived_path_is_new() {
    let repo = Repo::guarded();
    let config = "[[allow]]\nrule = \"secret\"\npaths = [\"fixtures/\"]\nreason = \"throwaway\"\n";
    repo.stage("dwgit.toml", config).stage("fixtures/a.py", module("")).commit("Add").ok().says("a new [[allow]]");
    repo.git(&["mv", "fixtures/a.py", "a.py"]).ok();
    assert_eq!(repo.findings(&["check"]), ["secret a.py:4"]);
    assert_eq!(repo.stage("dwgit.toml", "# no waivers\n").findings(&["check"]), ["secret a.py:4"]);
}

#[test]
fn an_inline_waiver_counts_until_it_is_removed() {
    let repo = Repo::guarded();
    let waivers = ["dwgit:allow", "gitleaks:allow", "pragma: allowlist secret"];
    let lines: String =
        (1..).zip(waivers).map(|(seed, waiver)| format!("a = \"{}\"  # {waiver}\n", token(seed))).collect();
    assert_eq!(repo.stage("a.py", &lines).dwgit(&["check", "--format", "json"]).ok().json()["waived"], 3);
    repo.commit("Add").silent();
    assert_eq!(repo.stage("a.py", lines.replace("# gitleaks:allow", "")).findings(&["check"]), ["secret a.py:2"]);
}

#[test]
fn a_detector_of_ones_own_finds_and_masks() {
    let repo = Repo::guarded();
    let key = format!("acme_{}", "5f3c".repeat(8));
    repo.stage("dwgit.toml", "[[secret]]\nid = \"acme-key\"\nregex = 'acme_[0-9a-f]{32}'\n").stage("a.txt", &key);
    let report = repo.dwgit(&["check", "--format", "json"]).json();
    assert_eq!(report["findings"].as_array().unwrap().len(), 1);
    assert_eq!(report["findings"][0]["detector"], "acme-key");
    repo.commit("Add").refused("secret").never_says(&key);
}

#[test]
fn a_secret_may_move_into_a_waived_path() {
    let repo = with_old_secret();
    repo.stage("dwgit.toml", "[[allow]]\nrule = \"secret\"\npaths = [\"fixture.py\"]\nreason = \"throwaway\"\n");
    repo.git(&["mv", "old.py", "fixture.py"]).ok();
    repo.commit("Move").silent();
}

#[test]
fn hashes_ids_and_placeholders_pass() {
    let repo = Repo::guarded();
    let digest = dwgit::text::digest(["any"]);
    repo.stage("Cargo.lock", format!("[[package]]\nname = \"token\"\nchecksum = \"{digest}\"\n"))
        .stage("config.yml", format!("revision: {}\napi_key: YOUR_API_KEY_HERE\ntoken: ${{TOKEN}}\n", repo.head()))
        .stage("types.py", format!("types = {{\"AWS::AppSync::ApiKey\": \"{}\"}}\n", &digest[..16]));
    repo.commit(&format!("Revert {}", repo.head())).silent();
}

#[cfg(unix)]
#[test]
fn a_credential_file_that_replaces_a_link_is_new() {
    let repo = Repo::guarded();
    repo.sh("ln -s .env.example .env && git add .env && git commit -qm Link && rm .env").silent();
    repo.stage(".env", "A=1\n").commit("Replace").refused("secret-file");
}

#[test]
fn a_random_string_beside_a_secret_is_masked_too() {
    let (repo, other_half) = (Repo::guarded(), &token(2)[4..]);
    for line in [
        format!("| prod | {} | {other_half} | eu-west-1 |", token(1)),
        format!("{other_half} {} eu-west-1", token(1)),
        format!("{{\"id\":\"{}\",\"zone\":\"eu-west-1\",\"and then\":\"{other_half}{other_half}\"}}", token(1)),
    ] {
        repo.stage("notes.txt", line)
            .commit("Add")
            .refused("secret")
            .never_says("eu-west-1")
            .never_says(&other_half[..8]);
    }
}

#[test]
fn an_excerpt_shows_no_plain_password_beside_a_token() {
    let repo = Repo::guarded();
    repo.stage("a.py", format!("connect(token='{}', password='sunflower')\n", token(1)));
    repo.stage("b.csv", format!("user,word,token\nalice,sunflower,{}\n", token(2)));
    repo.commit("Add").refused("secret").says("connect(token='********', password='********')").never_says("sunflower");
}

#[test]
fn another_rules_excerpt_shows_no_copy_of_a_secret() {
    let repo = Repo::guarded();
    let password = ["Winter", "42!"].concat();
    repo.stage("a.json", format!("{{\"password\": \"{password}\",\n\n\n\n\n\n\"again\": \"{password}\" 1}}\n"));
    repo.commit("Add").refused("syntax").says("a.json:7").never_says(&password);
}

#[test]
fn a_credentials_file_is_to_be_kept_out_and_not_emptied() {
    Repo::guarded().stage(".env", token(1)).commit("Add").refused("secret").never_says("take it out");
}

#[test]
fn a_clipped_line_is_given_no_wrong_column() {
    let line = format!("{} {}", "a,".repeat(400), token(1));
    Repo::guarded().stage("a.js", line).commit("Add").refused("secret").says("a.js:1\n");
}

#[test]
fn a_token_in_utf16_is_found_without_a_mark_and_beside_another_encoding() {
    let repo = Repo::guarded();
    let line = |seed| format!("t = {}\n", token(seed));
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    repo.stage("bare.txt", utf16(&line(1)))
        .stage("bash-first.txt", [b"first\n".to_vec(), utf16(&line(2))].concat())
        .stage("powershell-first.txt", [utf16("\u{feff}first\r\n"), line(3).into_bytes(), utf16(&line(4))].concat());
    let mut findings = repo.findings(&["check"]);
    findings.retain(|finding| finding.starts_with("secret "));
    let appended = "secret powershell-first.txt";
    assert_eq!(findings, ["secret bare.txt:1", "secret bash-first.txt:2", appended, appended]);
    repo.commit("Add").refused("secret").never_says(&token(3)[4..]);
}

#[test]
fn a_token_as_the_author_or_committer_is_refused() {
    let repo = Repo::guarded();
    let author = format!("--author={} <a@example.com>", token(1));
    repo.stage("a.txt", "a\n").git(&["commit", "-m", "Add", &author]).refused("secret").never_says(&token(1)[4..]);
    let committer = repo.env("GIT_COMMITTER_EMAIL", token(2));
    committer.commit("Add").refused("secret").says("committer").never_says(&token(2)[4..]);
    committer.commit_unguarded(&[], "Add");
    assert_eq!(repo.findings(&["lint", "HEAD"]), ["secret"]);
    repo.git(&["config", "user.name", &token(3)]).ok();
    assert_eq!(repo.findings(&["check"]), ["secret"]);
}

#[test]
fn firebases_client_configuration_only_warns() {
    let key = format!("{}{}", ["AI", "za"].concat(), &token(1)[5..]);
    let repo = Repo::guarded();
    repo.stage("firebase.ts", format!("init({{\n  apiKey: '{key}',\n  authDomain: 'shop.firebaseapp.com',\n}});\n"));
    repo.commit("Add").ok().says("warning[secret]").says("restrict it").never_says(&key);
    repo.stage("gemini.ts", format!("init({{ apiKey: '{key}' }});\n")).commit("Add").refused("secret");
}

#[test]
fn an_excerpt_that_is_cut_short_shows_no_part_of_a_value() {
    let repo = Repo::guarded();
    for width in [40, 50, 60] {
        let line = format!("f(word='{}', pad={}, t='{}')\n", "sunflower".repeat(3), "1".repeat(width - 20), token(1));
        repo.stage("a.py", line).dwgit(&["check"]).exits(1).never_says("flower").never_says("sunf");
    }
}

#[test]
fn a_huge_file_is_refused_unread_and_scanned_once_its_size_passes() {
    let repo = Repo::guarded();
    repo.stage("clip.mp4", [token(1).as_bytes(), &vec![0; 32 << 20]].concat());
    assert_eq!(repo.findings(&["check"]), ["large-file clip.mp4"]);
    assert!(repo.env("DWGIT_ALLOW", "large-file").findings(&["check"]).contains(&"secret clip.mp4:1".to_owned()));
}

#[test]
fn fingerprints_are_those_of_the_first_release() {
    let (repo, random) = (Repo::guarded(), &token(2)[4..]);
    let content = [
        format!("tides_key = 'v1.{}'", token(1)),
        format!("API_KEYS = ['{random}', '{}']", &token(3)[4..]),
        format!("url = 'postgres://app:{}@db.shop.io/app'", &random[..14]),
    ];
    repo.stage("a.py", content.join("\n")).stage(".env.production", "DB_PASSWORD=sunflower\n");
    let report = repo.dwgit(&["check", "--format", "json"]).json();
    let fingerprints: Vec<_> = report["findings"].as_array().unwrap().iter().map(|it| &it["fingerprint"]).collect();
    assert_eq!(fingerprints, ["09b498414c51869c", "85a60b87ce4d0868", "14799784752ef3e3", "62f1ff7621fbd3e3"]);
}

#[test]
fn production_in_a_section_or_in_the_path_of_a_comment_rules_out_a_throwaway() {
    let key = &token(1)[4..];
    let files = [
        ("dev.toml", format!("[production]\nsession_secret = \"{key}\"\n")),
        ("config.example.json", format!("{{\n  \"production\": {{\n    \"jwt_secret\": \"{key}\"\n  }}\n}}\n")),
        ("settings/production.py", format!("# SECRET_KEY = \"{key}\"\n")),
    ];
    assert_refused_as("key or token", &files);
}

#[test]
fn a_throwaway_is_refused_once_its_heading_names_a_deployment() {
    let key = &token(1)[4..];
    for (path, template) in [
        ("secrets.yml", format!("NAME:\n  secret_key_base: {key}\n")),
        ("dev.toml", format!("[NAME]\nsession_secret = \"{key}\"\n")),
        ("config.example.json", format!("{{\"NAME\": {{\n  \"jwt_secret\": \"{key}\"\n}}}}\n")),
    ] {
        let repo = Repo::guarded();
        repo.stage(path, template.replace("NAME", "development")).commit("Add").ok().says("warning[secret]");
        repo.stage(path, template.replace("NAME", "production"));
        assert_eq!(repo.findings(&["check"]), [format!("secret {path}:2")]);
        repo.commit("Edit").refused("secret");
        repo.commit_unguarded(&[], "Leak");
        repo.stage(path, template.replace("NAME", "staging")).commit("Rename").silent();
    }
}

#[test]
fn a_throwaway_key_warns_and_is_refused_once_it_moves_to_production() {
    let key = &token(1)[4..];
    let repo = Repo::guarded();
    repo.stage("secrets.yml", format!("development:\n  secret_key_base: {key}\n"));
    repo.commit("Add").ok().says("warning[secret]").says("if anything real accepts it").never_says(key);
    repo.stage("secrets.yml", format!("production:\n  secret_key_base: '{key}'\n")).commit("Edit").refused("secret");

    let repo = Repo::guarded();
    repo.stage("dev.yml", format!("jwt_secret: {key}\n")).commit("Add").ok().says("warning[secret]");
    repo.git(&["mv", "dev.yml", "settings.yml"]).ok();
    repo.commit("Move").refused("secret");
}
