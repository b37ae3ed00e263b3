//! Tests the finding of secrets that have no prefix. Each `«shape»` in a template becomes a fresh random value.

use fastrand::Rng;

use crate::secrets::tests::{assert_clean, assert_finds, fill};
use crate::secrets::{LowRisk, Scanner};

#[test]
fn keys_are_found_in_every_syntax() {
    assert_finds(
        "generic-secret",
        &[
            "api_key = \"«{alnum:32}»\"",
            "const API_KEY: &'static str = \"«{hex:32}»\";",
            "var clientSecret string = `«{alnum:24}»`",
            "char auth_token[] = \"«{hex:40}»\";",
            "'secret' => '«{b64:40}»',",
            "key = os.getenv(\"APP_SECRET\", \"«{alnum:24}»\")",
            "process.env.API_KEY ?? '«{alnum:24}»'",
            "env::var(\"API_TOKEN\").unwrap_or_else(|_| \"«{alnum:24}»\".into())",
            "${SESSION_SECRET:-«{alnum:24}»}",
            "<apiKey>«{alnum:24}»</apiKey>",
            "<add key=\"ApiKey\" value=\"«{alnum:24}»\" />",
            "<key>API_KEY</key>\n\t<string>«{alnum:24}»</string>",
            "- name: API_TOKEN\n  value: «{alnum:24}»\n",
            "apiSecret =\n    \"«{alnum:24}»\";",
            "API key: «{alnum:24}»",
            "run.login(key=\"«{hex:40}»\")",
            "signingKey :=  []byte(\"«{alnum:32}»\")",
            "client.setApiKey(\"«{alnum:24}»\");",
            "curl -H 'X-Api-Key: «{alnum:24}»' host",
            "https://host/v1?q=a&access_token=«{alnum:24}»&page=2",
            "\"source\": [\"api_key = \\\"«{alnum:24}»\\\"\\n\"]",
            "//registry.internal/:_authToken=«{alnum:36}»",
        ],
    );
}

#[test]
fn passwords_are_found_in_every_syntax() {
    assert_finds(
        "password",
        &[
            "DB_PASSWORD=«Winter{digit:4}!»\n",
            "Server=db;User Id=sa;Password=«{alnum:14}»;Encrypt=true",
            "CREATE USER app IDENTIFIED BY '«{alnum:14}»';",
            "ALTER ROLE app WITH PASSWORD '«{alnum:14}»';",
            "mysql -u root -p«{alnum:14}» shop",
            "curl -s \\\n  -u deploy:«{alnum:14}» host",
            "tool --password «{alnum:14}» --verbose",
            "machine host login me password «{alnum:14}»\n",
            "echo «{alnum:14}» | docker login -u ci --password-stdin",
            "htpasswd -b users ops «{alnum:14}»\n",
            "security unlock-keychain -p «{alnum:14}» build.keychain",
            "echo «{alnum:14}» | gh secret set DEPLOY_PASSWORD",
            "printf '%s' «{alnum:14}» | docker secret create db_password -",
            "await page.fill('#password', '«{alnum:14}»');",
            "await page.getByLabel('Password').fill('«{alnum:14}»');",
            "driver.find_element(By.ID, \"password\").send_keys(\"«{alnum:14}»\")",
            "JWT.encode(payload, '«{alnum:14}»', 'HS256')",
            "JWT::encode($payload, '«{alnum:14}»', 'HS256');",
            "password = \"«Maple7.Oak42»\"",
            "password = \"«Compass77Tiger»\"",
            "sqlplus -s scott/«{alnum:14}»@orcl",
            "INSERT INTO users (seen, password) VALUES (now(), '«{alnum:14}»');",
            "smtp.login(user, \"«{alnum:14}»\")",
            "variable \"db_password\" {\n  type = string\n  default = \"«{alnum:14}»\"\n}",
        ],
    );
    assert_finds("url-password", &["postgres://app:«{alnum:14}»@db/shop", "\"app:«{alnum:14}»@tcp(db:3306)/shop\""]);
    assert_finds("authorization-header", &["Authorization: Bearer «{alnum:30}»", "Authorization: Token «{hex:40}»"]);
}

#[test]
fn look_alikes_pass() {
    assert_clean(&[
        "checksum/secret: «{hex:64}»",
        "\"client_secret\": \"pi_«{alnum:24}»_secret_«{alnum:25}»\"",
        "password: settings.db42",
        "<add name=\"AesProvider\" sessionKey=\"AQIAAA5mAAAApAAA«{alnum:200}»\" />",
        "const PASSWORD_PLACEHOLDER = '«{alnum:16}»';",
        "const string InvalidApiKey = \"«{hex:24}»\";",
        "'website_key' => env('RECAPTCHA_WEBSITE_KEY', '«{alnum:40}»'),",
        "'/gtm.js?id=' + id + '&gtm_auth=«{alnum:22}»'",
        "https://shire.maps.arcgis.com/apps/index.html?appid=«{hex:32}»",
        "DB_PASS: '$pgfmspassword'",
        "echo us-east-1 | gh secret set AWS_REGION",
        "echo «{hex:32}» | gh secret set CLOUDFLARE_ACCOUNT_ID",
        "page.goto('http://localhost:3000');\npage.fill('#password', 'SecurePass123!');",
        "JWT::encode($payload, $key, 'RS256', '«{hex:40}»');",
        "await page.fill('#coupon', '«{alnum:14}»');",
        "<img src=\"https://cdn.shop.io/a.jpg?width=80&sig=«{alnum:43}»\">",
        "<input type=\"hidden\" name=\"csrfmiddlewaretoken\" value=\"«{alnum:64}»\">",
        "https://www.paypal.com/cgi-bin/webscr?cmd=_express-checkout&token=EC-«{upper:17}»",
        "secret = \"whsec_MfKQ9r8GKYqrTwjU«{alnum:16}»\"",
        "`ddlflig_«jyojjlgmjjefefgnkjmpniqpehhbifkoiljdfggfllmlmrkhiYgdmfcXagkmkkjfmtlifnhklkah»^",
        "cache_key =  \"«{hex:32}»\"",
        "nextPageToken: \"«{alnum:40}»\"",
        "key: «{alnum:24}»",
        "api_key_id = \"«{alnum:24}»\"",
        "password_hash = \"«{hex:64}»\"",
        "public_key = \"«{b64:44}»\"",
        "api_key = \"pk_live_«{alnum:24}»\"",
        "password: \"$2b$12$«{alnum:53}»\"",
        "password: ENC[AES256_GCM,data:«{b64:24}»,type:str]",
        "password = \"${DB_PASSWORD_2}\"",
        "password = request.form2.password",
        "password: \"Mot de passe\"",
        "secret = \"your-secret-here-1234\"",
        "api_key = \"0123456789abcdef0123456789abcdef\"",
        "postgres://user:password@localhost/db",
        "token = parseHttp2SettingsFrame",
        "application_key => 'iVBORw0KGgo«{alnum:80}»'",
    ]);
}

#[test]
fn tests_and_docstrings_excuse_samples_but_no_provider_token() {
    let count = |path, template| Scanner::default().scan(path, &fill(template, &mut Rng::with_seed(1)).0).len();
    assert_eq!(count("src/db.py", "password = \"«Winter{digit:4}!»\""), 1);
    assert_eq!(count("tests/db.py", "password = \"«Winter{digit:4}!»\""), 0);
    assert_eq!(count("tests/db.py", "«ghp_{alnum:36}»"), 1);
    assert_eq!(count("db.py", "def f():\n    \"\"\"Try api_key='«{hex:20}»'.\"\"\""), 0);
    assert_eq!(count("db.py", "def f():\n    \"\"\"Try api_key='«{hex:32}»'.\"\"\""), 1);
    assert_eq!(count("team.csv", "user,password\n\"Doe, J\",«{alnum:14}»\r\nops,«{alnum:14}»"), 2);
    assert_eq!(count("db.py", "def f():\n    \"\"\"Run.\"\"\"\n    api_key='«{hex:32}»'"), 1);
    assert_eq!(count("Db.pm", "1;\n\n=head1 USE\n\n  password => '«{alnum:14}»'\n"), 0);
    assert_eq!(count("Db.pm", "1;\n\n=head1 USE\n\n=cut\n\n  password => '«{alnum:14}»'\n"), 1);
    let search = "algolia: {\n  apiKey: '«{hex:32}»',\n  indexName: 'docs',\n}";
    assert_eq!([count("site/docusaurus.config.js", search), count("src/indexer.js", search)], [0, 1]);
    assert_eq!(count(".pgpass", "db:5432:shop:app:«{alnum:14}»\n"), 1);
}

/// Returns how many of 50 fresh fillings of `template` are found, as exactly their last token, in a file at `path`.
fn found_of_fifty(path: &str, template: &str) -> usize {
    let is_found = |&seed: &u64| {
        let (text, tokens) = fill(template, &mut Rng::with_seed(seed));
        Scanner::default()
            .scan(path, &text)
            .last()
            .is_some_and(|it| Some(&text[it.span.clone()]) == tokens.last().map(String::as_str))
    };
    (0..50).filter(is_found).count()
}

const UUID: &str = "«{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}»";

/// Asserts that each template is found. One filling in fifty may pass, since a random value can read as words.
#[track_caller]
fn assert_found_in(cases: &[(&str, &str)]) {
    let missed = cases.iter().map(|(path, template)| (template, found_of_fifty(path, &template.replace("UUID", UUID))));
    assert_eq!(missed.filter(|(_, found)| *found < 49).collect::<Vec<_>>(), []);
}

#[track_caller]
fn assert_pass_in(cases: &[(&str, &str)]) {
    let refused = cases.iter().filter(|(path, template)| {
        let text = |seed| fill(&template.replace("UUID", UUID), &mut Rng::with_seed(seed)).0;
        (0..20).any(|seed| !Scanner::default().scan(path, &text(seed)).is_empty())
    });
    assert_eq!(refused.collect::<Vec<_>>(), [] as [&(&str, &str); 0]);
}

#[test]
fn a_key_is_found_under_any_services_name() {
    assert_found_in(&[
        ("a.py", "ipstack_key = \"«{hex:32}»\""),
        ("a.js", "const ipstackKey = '«{hex:32}»';"),
        ("a.cs", "public string IpstackKey { get; set; } = \"«{hex:32}»\";"),
        ("a.sh", "export IPSTACKKEY=«{hex:32}»"),
        ("a.properties", "ipstack.key=«{hex:32}»"),
        ("a.yml", "tidewatch-user-key: «{lower:30}»"),
        ("a.yml", "tidewatch_token: UUID"),
        ("a.yml", "tidewatch:\n  region: eu\n  key: «{alnum:24}»"),
        ("a.ini", "[tidewatch]\nkey=«{alnum:24}»"),
        ("a.json", "{\"tidewatch\": {\"key\": \"«{alnum:24}»\"}}"),
        ("a.rb", "api_key_tidewatch = '«{hex:32}»'"),
        ("a.py", "TIDEWATCH_API = '«{hex:32}»'"),
        ("a.py", "api_hash = '«{hex:32}»'"),
        ("a.py", "api = Shodan('«{alnum:32}»')"),
        ("a.yml", "token: UUID\n"),
        ("a.properties", "key=«{hex:32}»\n"),
        ("a.py", "tides_key = '«{alnum:12}!{alnum:8}#{alnum:8}»'"),
        ("a.py", "ado_pat = '«{lower:52}»'"),
        ("a.js", "const key = '«{hex:32}»';"),
        ("a.py", "get('https://api.tides.io/now', {'key': '«{hex:32}»'})"),
        ("a.py", "tides = TideApi('«{hex:32}»')"),
        ("setup.md", "tidewatch_key = \"«{hex:32}»\""),
        ("ci.sh", "mvn verify -Dsonar.login=«{hex:40}»"),
        ("a.sh", "curl -H 'X-Tidewatch-Key: «{hex:32}»' host"),
        ("a.sh", "curl -H 'Authorization: Tidewatch «{hex:32}»' host"),
        ("build.gradle", "buildConfigField \"String\", \"TIDES_KEY\", '\"«{hex:32}»\"'"),
        ("build.gradle.kts", "buildConfigField(\"String\", \"API_KEY\", \"\\\"«{hex:32}»\\\"\")"),
        ("build.gradle", "resValue \"string\", \"tides_key\", \"«{hex:32}»\"\n"),
        ("a.js", "fetch('https://api.tides.io/v6/«{hex:24}»/latest')"),
        ("a.txt", "send it «tide_live_{hex:32}»."),
        ("a.py", "connect('«tdw_{alnum:40}»', 5)"),
    ]);
}

#[test]
fn keys_that_open_nothing_pass() {
    let records = "{\"wiki_key\": \"«{hex:32}»\"},\n".repeat(5);
    assert_pass_in(&[
        ("a.py", "object_key = '«{hex:32}»'\ns3_key = '«{hex:32}»'\nipstack_cache_key = '«{hex:32}»'"),
        ("a.js", "({ contentTypeKey: 'UUID', rowKey: '«{alnum:24}»', key: '«{hex:32}»' })"),
        ("a.json", &records),
        ("a.sh", "gpg --recv-key «ABCDEF{digit:34}»"),
        ("a.yml", "uniswap_token: «0x{HEX:40}»"),
        ("a.py", "get('https://api.tides.io/v1/stations/«{hex:24}»')"),
        ("a.js", "init('«pk_live_{alnum:40}»'); session_id = '«sess_{alnum:40}»'"),
        ("CHANGELOG.md", "- Refresh the token in «{hex:40}»\n- Fix the cache key: «{hex:40}»"),
        ("a.md", "Releases are signed with this key: «{hex:40}»"),
        ("a_test.go", "aliceKey := \"«{hex:32}»\""),
    ]);
}

#[test]
fn a_secret_is_found_where_its_name_stands_elsewhere() {
    assert_found_in(&[
        ("a.yml", "api_keys:\n  # ours\n  - «{hex:32}»\n  - «{hex:32}»\nother: 1\n"),
        ("a.yml", "api_keys:\n- UUID\n"),
        ("a.yml", "api_keys:\r\n  tides: «{alnum:24}»\r\n  maps: \"«{alnum:24}»\"\r\n"),
        ("a.yml", "passwords:\n  alice: «{alnum:12}{digit:2}»\n"),
        ("a.json", "{\"apiKeys\": [\n  \"«{hex:32}»\",\n  \"«{hex:32}»\"\n]}"),
        ("a.py", "API_KEYS = {'tides': '«{hex:32}»'}"),
        ("a.go", "var apiKeys = []string{\"«{hex:32}»\"}"),
        ("a.kt", "val apiKeys: List<String> = listOf(\"«{hex:32}»\")"),
        ("a.toml", "[api_keys]\ntides = \"«{hex:32}»\"\n"),
        ("hardhat.config.js", "sepolia: { accounts: [\"«0x{hex:64}»\"] }"),
        ("README.md", "| Host | Password |\n|---|---|\n| db | `«{alnum:14}»` |\n"),
        ("notes.md", "Service | API key\n--- | ---\nTides | «{hex:32}»\n"),
        ("notes.md", "| Setting | Value |\n|---|---|\n| API key | «{hex:32}» |\n"),
        ("notes.md", "For now, use this key: «{hex:32}»."),
        ("notes.md", "The API key for the tide service is `«{alnum:32}»`"),
        ("notes.md", "Your access token:\n\n```\n«{alnum:32}»\n```\n"),
        ("notes.md", "服务器密码：«Kestrel!7{digit:1}3{digit:1}»，请勿外传"),
        ("notes.txt", "The password for the router is «Kestrel!{digit:5}»\n"),
        (".mcp.json", "\"args\": [\"-y\", \"server\", \"--key\", \"UUID\"]"),
        (".mcp.json", "\"args\": [\n  \"--key\",\n  \"UUID\"\n]"),
    ]);
    assert_pass_in(&[
        ("a.yml", "api_keys:\n  - id: «{hex:32}»\n    name: ci\nrevision: «{hex:40}»\n"),
        ("a.yml", "cache_keys:\n  - «{hex:32}»\nkeys:\n  - «{hex:32}»\naccounts: ['«0x{hex:40}»']"),
        ("a.md", "| Key | Password hash |\n|---|---|\n| «{hex:32}» | «{hex:32}» |\n"),
    ]);
}

#[test]
fn a_long_password_keeps_its_standing() {
    assert_found_in(&[
        ("test1.yaml", "password: «Velvet-Harbor-Quartz-7{digit:1}3{digit:1}»\n"),
        ("test1.yaml", "password: «{alnum:10}7Q4»\n"),
        ("test1.yaml", "password: «MyVeryLongSecurePassword202{digit:1}!»\n"),
        ("a.yml", "password: «HarborTestQuartz!8{digit:1}2{digit:1}»\n"),
        ("a.yml", "password: «velvet-admin-quartz-8{digit:1}2{digit:1}»\n"),
        ("a.py", "postgres://app:«sunflower»@db.shop.io/app"),
        ("a.config", "Server=sql-prod-1;User Id=app;Password=«Sunflower»;"),
    ]);
    assert_pass_in(&[
        ("tests/a.yaml", "password: MyVeryLongSecurePassword2024!"),
        ("spec/a_spec.rb", "password: 'Velvet!Harbor#Quartz7'"),
        ("a.py", "postgres://app:sunflower@db/app postgres://app:password@db.shop.io/app"),
        ("a.config", "Server=localhost;User Id=app;Password=Sunflower;"),
    ]);
}

#[test]
fn a_csv_file_is_read_as_people_export_it() {
    assert_found_in(&[
        ("LOGINS.CSV", "User,Password\r\nops,«{alnum:14}»\r\n"),
        ("a.csv", "Team password,,\n,,\nSite,User,Password\nmail,ops,«{alnum:14}»\n"),
        ("a.csv", "sep=;\n\"Name, first\";Password (prod)\nops;\"«{alnum:14}»\"\n"),
        ("a.csv", "user,password\rops,«{alnum:14}»\rdev,«{alnum:14}»\r"),
        ("a.tsv", "user\tAPI key\nops\t«{hex:32}»"),
        ("a.csv", "password\n«{alnum:14}»\n"),
        ("a.csv", "setting,value\napi_key,«{hex:32}»\n"),
    ]);
}

#[test]
fn what_applications_hold_harmlessly_passes() {
    let encoded = base64::Engine::encode(&base64::engine::general_purpose::STANDARD_NO_PAD, "replace with your key 1");
    assert_pass_in(&[
        ("a.yml", "# htpasswd -nbBC 10 '' $PASSWORD | tr -d ':' | sed 's/$2y/$2a/'"),
        ("report.html", "  --color-pass-secondary: #«{hex:8}»;"),
        ("Info.plist", "<key>FacebookClientToken</key>\n<string>«{hex:32}»</string>"),
        ("a.js", "const MIXPANEL_TOKEN = '«{hex:32}»'"),
        ("a.yml", &format!("api_key: {encoded}\npassword: %3Cyour%20pw1%3E\nsecret: 6368616e67656d652d706c65617365")),
        ("openapi.yaml", "example:\n  user:\n    api_key: «{hex:32}»\n"),
        ("config/settings/test.py", "SECRET_KEY = '«{alnum:64}»'"),
        ("tests/redact.test.ts", "log('«ghp_abcdefghij{alnum:26}»')"),
        ("src/a.rs", "fn f() {}\n#[cfg(test)]\nmod tests {\n  let password = \"Winter«{digit:4}»!\";\n}"),
        ("filter.sh", "PATTERN_GITHUB_TOKEN='ghp_[A-Za-z0-9]{36}'"),
        ("a.go", "var commonPasswords = []string{\"«monkey{digit:3}»\"}"),
        ("a.md", "BOT_TOKEN=«{alnum:30}»..."),
        (".yarn/releases/yarn-4.cjs", "a={apiKey:\"«{hex:32}»\"}"),
    ]);
}

#[test]
fn a_real_token_counts_in_any_test_and_a_typed_one_outside_a_suite() {
    assert_found_in(&[
        ("tests/redact.test.ts", "log('«ghp_{alnum:36}»')"),
        ("test.py", "log('«ghp_abcdefghij{alnum:26}»')"),
        ("src/a.rs", "fn f() {}\n#[cfg(test)]\nmod tests {\n  \"«ghp_{alnum:36}»\"\n}"),
        ("src/a.rs", "\n#[cfg(test)]\nmod tests;\nconst PASSWORD: &str = \"«Winter{digit:2}!»\";"),
    ]);
}

#[test]
fn code_and_public_identifiers_pass() {
    assert_pass_in(&[
        ("secrets.ejson", "\"secret_key_base\": \"«EJ[1:{b64:43}=:{b64:32}:{b64:60}]»\""),
        ("a.yaml", "api_key: «ENC[PKCS7,{b64:60}]»"),
        ("users.xml", "<users name=\"ann\" password=\"«{hex:40}»\" salt=\"«{hex:38}»\"/>"),
        ("trusted.conf", "md5password = «{hex:32}»"),
        ("Login.kt", "redirectUri = \"msauth://com.acme.mail/«{alnum:27}»%3D\""),
        ("a.html", "<a href=\"/details?key=%2flibrary%2Fmetadata%2F«{digit:4}»\">"),
        ("links.json", "\"//a.gov/list?SYNCHRONIZER_TOKEN=«{alnum:40}»\""),
        ("analytics.ts", "const POSTHOG_TOKEN = '«{alnum:43}»';"),
        ("compose.yml", "ADMIN_PASSWORD_INIT: \"$$2a$$05$$«{alnum:53}»\""),
        ("install.sh", "SIGNING_KEY='«RWQ{alnum:53}»'"),
        ("app.json", "\"client_secret\": \"«{hex:24}XXXXYYYY»\""),
        ("crash.log", "\"crashReporterKey\" : \"«{hex:40}»\""),
        ("a.go", "password := rfc2865.UserPassword_GetString(r.Packet)"),
        ("a.kt", "Encoder { rawPassword -> Sha512DigestUtils.shaHex(rawPassword) }"),
        ("a.cs", "filters.Add(\"overlay=eof_action=pass:repeatlast=0\");"),
        ("a.cs", "var scaleFirstPass = \"vpp_rkrga=format=bgra:afbc=1\";"),
        ("compose.yml", "command: [\"-mysql-no-pass\", \"-listen-port=«{digit:4}»\"]"),
        ("a.json", "{\"API_Key\": [\"btcpay.store.webhooks.canmodifywebhooks\"]}"),
        ("a.conf", "rpcauth=node:«{hex:32}»$$«{hex:64}»"),
        ("Dockerfile", "RUN REPO_KEY=«B{digit:19}F{digit:19}» \\\n && gpg --recv-keys $REPO_KEY"),
        ("App.swift", "Purchases.configure(withAPIKey: \"«appl_{alnum:27}»\")"),
        ("a.xml", "android:name=\"com.google.android.backup.api_key\" android:value=\"«{alnum:50}»\""),
    ]);
}

#[test]
fn what_only_resembles_a_hash_or_a_public_key_is_found() {
    assert_found_in(&[
        ("app.env", "APP_SALT=pepper\nDB_PASSWORD=«{hex:32}»"),
        ("app.yml", "password_salt: 10\npassword: «{hex:40}»"),
        ("app.yml", "salt: 10\npassword: «{alnum:32}»"),
        ("app.env", "POSTHOG_PERSONAL_API_KEY=«{alnum:43}»"),
    ]);
}

#[test]
fn settings_are_found_where_a_word_of_the_path_is_misleading() {
    assert_found_in(&[
        ("src/main/java/com/example/shop/Db.java", "String password = \"«Winter{digit:2}!»\";"),
        ("scripts/update_changelog.py", "TOKEN = \"UUID\""),
        (".github/workflows/test.yml", "  signing_key: «{alnum:32}»"),
    ]);
}

#[test]
fn keys_are_found_in_php_settings_and_mysql_strings() {
    assert_found_in(&[
        ("config/app.php", "return [\n    'key' => '«{alnum:32}»',\n];"),
        ("services.php", "  'tidewatch' => [\n    'key' => '«{alnum:32}»',\n  ],"),
        ("a.sql", "INSERT INTO api (api_key, active) VALUES (\"«{alnum:32}»\", 1);"),
    ]);
}

/// Asserts that nearly all of 50 fillings of each template are reported, and that all the reports have `low_risk`.
#[track_caller]
fn assert_reported_as(low_risk: Option<LowRisk>, cases: &[(&str, &str)]) {
    let key = ["BEGIN", "END"].map(|edge| format!("-----{edge} PRIVATE KEY-----")).join("\n«{b64:64}»\n«{b64:64}»\n");
    let wrong = cases.iter().filter(|(path, template)| {
        let risk_of = |seed| {
            let text = fill(&template.replace("PEM", &key), &mut Rng::with_seed(seed)).0;
            Scanner::default().scan(path, &text).last().map(|secret| secret.low_risk)
        };
        let reports: Vec<_> = (0..50).filter_map(risk_of).collect();
        reports.len() < 48 || reports.iter().any(|&report| report != low_risk)
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [] as [&(&str, &str); 0]);
}

#[test]
fn a_value_made_for_tests_development_or_an_example_only_warns() {
    assert_reported_as(
        Some(LowRisk::Throwaway),
        &[
            (".env.example", "APP_KEY=base64:«{alnum:43}»="),
            ("phpunit.xml", "<env name=\"APP_SECRET_TOKEN\" value=\"«{hex:32}»\"/>"),
            ("config/dev.exs", "  secret_key_base: \"«{alnum:64}»\","),
            ("config/secrets.yml", "development:\n  secret_key_base: «{hex:128}»"),
            ("config.py", "class TestConfig(Config):\n    SECRET_KEY = '«{alnum:40}»'"),
            (".github/workflows/build.yml", "env:\n  POSTGRES_PASSWORD: «{alnum:24}»"),
            ("compose.ci.yml", "URL: postgres://app:«{alnum:24}»@db/app"),
            ("db/seeds.rb", "create(email: 'admin@shop.io', password: '«Winter{digit:2}!»')"),
            ("docs/usage.md", "curl -H 'Authorization: Token «{hex:40}»' http://localhost:8000/"),
            ("config/initializers/devise.rb", "  # config.secret_key = '«{hex:128}»'"),
            ("settings.py", "SECRET_KEY = 'django-insecure-«{alnum:50}»'"),
            ("docs/login.md", "< Set-Cookie: SESSION=«{hex:32}»; Path=/"),
            ("tests/app/.cargo/config.toml", "local = { index = \"http://localhost:8000\", token = \"«{alnum:32}»\" }"),
            (".ddev/config.yaml", "  - APP_KEY=base64:«{alnum:43}»="),
            ("tests/test_views.py", "form = {'new_password': '«{alnum:20}»'}"),
            ("test/cassettes/item.yml", "string: '{\"access_token\":\"access-sandbox-«{hex:32}»\"}'"),
            ("pages/invitation.tsx", "// http://localhost:3000/invitation?token=«{alnum:32}»"),
            ("src/test/resources/users.xml", "<users username=\"jo\" password=\"«{hex:40}»\"/>"),
            ("config/examples/app.yml", "rails:\n  secret_key: «{hex:128}»"),
            (".circleci/config.yml", "environment:\n  ROCKET_SECRET_KEY: «{alnum:43}»="),
            ("idp/login.go", "/*\n{\n  \"access_token\": \"«{alnum:32}»\",\n}\n*/"),
        ],
    );
}

#[test]
fn what_may_be_a_real_credential_is_refused_in_tests_and_examples_too() {
    assert_reported_as(
        None,
        &[
            ("spec/fixtures/signer.pem", "PEM"),
            ("config/keys.example/saml.key", "PEM"),
            ("certs/localhost.key", "PEM"),
            ("tests/test_forms.py", "form = {'password': '«{alnum:20}»'}"),
            ("api/auth_test.go", "req.Header.Set(name, \"Bearer «{alnum:40}»\")"),
            ("tests/test_api.py", "assert get(url, 'Bearer «{alnum:40}»').status == 200"),
            ("api/tides.test.ts", "expect(new Tides({ apiKey: '«{alnum:32}»' }).ping()).toBe(true);"),
            ("tests/test_api.py", "assert sent == '«ghp_{alnum:36}»'"),
            ("tests/settings.env", "DATABASE=localhost\nAPI_TOKEN=«{alnum:32}»"),
            ("tests/test_tides.py", "db = 'localhost'\napi_key = '«{alnum:32}»'"),
            ("spec/fixtures/vcr_cassettes/login.yml", "string: '{\"access_token\":\"«{alnum:40}»\"}'"),
            ("tests/cassettes/test_login.yaml", "body: client_id=7&client_secret=«{alnum:32}»&scope=read"),
            (".github/workflows/docs.yml", "with:\n  token: «{alnum:32}»"),
            ("src/map.js", "const tiles = 'https://tiles.shop.io/{z}/{x}/{y}.png?token=«{alnum:32}»';"),
            ("src/logo.js", "const logo = 'https://shop.blob.core.windows.net/a/b.png?sv=2022&sig=«{alnum:43}»';"),
            ("src/admin.js", "// https://shop.io/invitation?token=«{alnum:32}»"),
            ("tests/test_config.py", "assert settings.url == 'postgres://app:«{alnum:20}»@db.shop.io/shop'"),
            ("tests/test_config.py", "assert settings.api_key == '«{alnum:32}»'"),
            ("tests/test_api.py", "user = 'a@example.com'\nheaders = {'Authorization': 'Bearer «{alnum:40}»'}"),
            ("tests/config.yml", "site: http://localhost\napi_secret: «{alnum:40}»"),
            ("tests/test_api.py", "new_relic_password = '«{alnum:20}»'"),
            ("src/logo.js", "get('https://shop.blob.core.windows.net/a/b.png?sig=«{alnum:43}»&sr=c&sv=2022')"),
            ("src/map.go", "fmt.Sprintf(\"https://tiles.shop.io/%d/%d.png?token=«{alnum:32}»\", x, y)"),
            ("src/map.js", "const tile = 'https://tiles.shop.io/' + y + '.png?token=«{alnum:32}»';"),
            ("links.txt", "https://c.shop.io/a.png?w=1,https://api.shop.io/orders?token=«{alnum:32}»"),
            ("src/a.py", "API_KEY = 'pi_«{alnum:40}»'"),
            ("src/a.py", "password = 'EC-«{alnum:14}»'"),
            ("shot.js", "page.goto('https://shop.io');\npage.fill('#password', '«Winter{digit:2}!»');"),
            ("src/SampleData.cs", "const string TEST_API_KEY = \"«{alnum:40}»\";"),
            ("etc/dev-shop.key", "PEM"),
            ("test1.yaml", "db:\n  password: «{alnum:24}»"),
            ("test1.yaml", "jwt_secret: «{alnum:40}»"),
            ("dev.pem", "PEM"),
            ("test.pem", "PEM"),
            ("tests/production/signer.pem", "PEM"),
            ("tests/fixtures/AuthKey.p8", "PEM"),
            ("tests/fixtures/account.json", "{\"type\": \"service_account\", \"private_key\": \"PEM\"}"),
            ("tests/fixtures/a.json", "{\"password\": \"«ghp_{alnum:36}»\"}"),
            ("tests/test_tides.py", "client = Tides(api_key='«{alnum:32}»')"),
            ("tests/test_db.py", "connect(host='db.shop.io',\n  password='«{alnum:20}»')"),
            ("tests/login.spec.ts", "login({ email: 'jo@gmail.com', password: '«{alnum:20}»' })"),
            (".env.example", "TIDES_API_KEY=«{alnum:32}»"),
            (".env.example", "SMTP_PASSWORD=«{alnum:20}»"),
            (".env.example", "TIDES_SECRET_KEY=«{alnum:32}»"),
            (".env.example", "PROD_DB_PASSWORD=«{alnum:20}»"),
            ("application-dev.yml", "pay:\n  app-id: 7\n  app-secret: «{hex:32}»"),
            ("application-dev.yml", "datasource:\n  url: jdbc:mysql://47.1.2.3/shop\n  password: «Winter{digit:2}!»"),
            ("config/dev.exs", "url: \"postgres://app:«{alnum:24}»@db.shop.io/app\""),
            ("config/dev.exs", "url: \"postgres://app:«{alnum:24}»@mydb.eu.rds.amazonaws.com/app\""),
            (".github/workflows/build.yml", "run: git push https://bot:«{alnum:24}»@github.com/a/b"),
            ("docs/usage.md", "Paste «tdw_{alnum:40}» when it asks."),
            (".env.example", "ELASTIC_API_KEY=«{alnum:40}»"),
            (".env.example", "TIDES_SESSION_TOKEN=«{alnum:40}»"),
            ("application-dev.yml", "tidewatch:\n  app-secret: «{hex:32}»"),
            ("e2e/login.spec.ts", "login({ email: 'jo@shop.io', password: '«{alnum:20}»' })"),
            ("demo/src/main/resources/application.properties", "db.password=«Winter{digit:2}!»"),
            (".github/workflows/build.yml", "with:\n  signing_key: «{alnum:40}»"),
            ("terraform/dev/main.tf", "db_password = \"«{alnum:20}»\""),
            ("config/secrets.yml", "test:\n  a: 1\nproduction:\n  secret_key_base: «{hex:128}»"),
            (".github/workflows/build.yml", "env:\n  SIGNER_PASSWORD: «{alnum:24}»"),
            ("docs/access.md", "## Production\n\nHost: localhost\nPassword: «{alnum:20}»"),
            ("docs/usage.md", "curl -H 'Authorization: Token «{hex:40}»' https://api.tides.io/"),
            ("src/main/java/dev/shop/Db.java", "String password = \"«Winter{digit:2}!»\";"),
            ("src/a.js", "// \"apiKey\": \"«{hex:32}»\","),
            ("settings.py", "SECRET_KEY = '«{alnum:50}»'"),
            ("config/dev.yml", "access_key: ours\nsecret_key: «{alnum:40}»"),
            ("docs/setup.md", "export SERVICE_TOKEN=«{hex:40}»"),
            ("idp/login.go", "body := `{\n  \"access_token\": \"«{alnum:32}»\",\n}`"),
        ],
    );
}

#[test]
fn a_jwt_only_warns_if_it_has_expired_or_is_a_tests_own() {
    let token = |claims: &str| {
        let encode = |json| base64::Engine::encode(&base64::engine::general_purpose::URL_SAFE_NO_PAD, json);
        format!("{}.{}.«{{alnum:43}}»", encode(r#"{"alg":"HS256"}"#), encode(claims))
    };
    let (expired, own) = (token(r#"{"exp":1600000000}"#), token(r#"{"sub":"7"}"#));
    let issued = token(r#"{"iss":"https://login.shop.io","exp":2100000000}"#);
    assert_reported_as(Some(LowRisk::Throwaway), &[("src/a.py", &expired), ("spec/fixtures/a.txt", &own)]);
    assert_reported_as(None, &[("docs/login.md", &own), ("spec/fixtures/a.txt", &issued), ("src/a.py", &own)]);
}
