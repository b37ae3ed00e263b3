//! Lists the words that show whether a name is that of a credential. The words of each list are separated by spaces.

use crate::secrets::bytes::{listed, words};

/// Before `key`, these say that it is a secret one.
pub const SECRET_KEYS: &str = "api secret private priv access auth signing sign encryption encrypt crypto cipher master \
    admin app application client consumer license licence subscription account service server shared session hmac jwt \
    aes webhook deploy write ingest ingestion integration security developer fernet storage root routing stream \
    unseal recovery function functions rest role sas wallet preshared";
/// Before `token`, these say that it is a secret one.
pub const SECRET_TOKENS: &str = "api access auth oauth bearer refresh secret private personal bot admin app client \
    service session security deploy ci registry registration webhook root vault upload publish master bootstrap";
/// Before `key` or `token`, these say that it grants no access.
pub const HARMLESS_KEYS: &str = "public pub publishable site website cache idempotency idempotence page paging pagination next \
    prev continuation cursor sync resume delta change csrf xsrf synchronizer authenticity forgery request lock lease partition sort \
    row primary foreign object blob shard dedup dedupe cancel cancellation device push design gpg pgp host search anon \
    verifying websocket verification kms project tenant query state context message lookup index group flag \
    etag trace correlation experiment translation asset vapid cart";
/// Before any noun, these say that the value is no working credential.
pub const HARMLESS_QUALIFIERS: &str =
    "encrypted hashed sealed invalid bad wrong expired fake mock dummy example sample existing tls pull";
/// After the noun, these leave its meaning alone: `api_key_prod`.
pub const NEUTRAL_SUFFIXES: &str = "prod production prd live dev development staging stage qa uat test local default \
    value val string str text raw plain plaintext b base hex bytes data v new old current previous primary secondary \
    backup fallback main admin root user db read write ro rw eu us literal";
/// After the noun, these mean that the value only describes a secret, as in `api_key_id`.
pub const ATTRIBUTES: &str = "id ids uid uuid guid name hash hashed sha md digest checksum fingerprint thumbprint prefix \
    suffix url uri path file arn version header type chars charset characters alphabet regex pattern re address salt iv \
    nonce public pub encrypted enc cipher ciphertext key token secret abi contract mint program \
    placeholder";

/// These may stand between a service's name and the noun, and say whose key it is: `pushover_user_key`.
const OWNERS: &str = "my our your the this that user org organization team workspace agent bot live prod production prd \
    dev development staging stage sandbox test demo trial free pro paid enterprise cloud web rest sdk cli read readonly \
    full global default main backup secondary personal partner merchant vendor management mgmt ios android mobile";

/// These are common words of programming, so they are not taken for the name of a service.
const EVERYDAY_WORDS: &str = "action activation active activity actual actor alias alt anchor answer arg argument array \
    article artifact attachment attempt attr attribute audio author avatar background badge balance banner base batch \
    before after begin bin binary binding block board body book booking bookmark branch bucket buffer build bundle \
    business button buy cached call callback campaign candidate canonical captcha card cart case catalog category cell \
    cert certificate chain challenge channel chapter char chart chat check checkout child choice chunk citation cite \
    claim class cluster code collateral collection color column combined command comment commit company comparison \
    compilation component composite compound computed concurrency condition config configuration confirm confirmation \
    connection constraint contact container content control conversation counter country course cover curve currency \
    current custom customer dashboard data database dataset date day db decoded definition delete dependency derived \
    description dest destination diagram dict dictionary diff dimension directory display distribution dkim dns doc \
    document domain download draft duplicate ec ecdh ecdsa ed edge edit editor element email embed empty encoded end \
    entity entry enum env environment episode epoch ephemeral error event example exchange exclusive execution \
    expected export expression extension external family fcm feature feed field figma file filter final first fixture \
    fk flow folder font form format frame from game generated given graph grid grouping handle hashing head header \
    history hot icon identifier identity image img import info initial inner input insert install installation \
    instance integrity interface internal invitation invite invoice issue item job join js json kid label language last \
    layer layout leaf left legacy level library line link list listing locale location log logo long machine manager manifest \
    map mapping marker match material media member memo memory menu merge meta metadata method metric migration mode \
    model module month msg named namespace native natural network new node normalized note notification number offer \
    offset old op operation option order origin original other outer output owner package pair panel param parameter \
    parent part participant patch payload payment peer pending period permission person photo picture pipeline pk place \
    placeholder plan player plugin point policy pool position post pref preference present preset preview previous \
    price process product profile prompt prop property proposal protocol purchase question queue quote random range rate \
    rating raw reader receipt recipient record recv redirect ref reference region relation release remote render report repo \
    reporter repository reservation reset resource response restore result retry return revision reward right room round route \
    rsa rule run scene schedule schema scope screen script second section secure segment selected selection selector \
    self sell semantic sender sent sequence series set setting settings shape share sheet short signature signed signer \
    size sku position slug snapshot socket sorting source span spec spreadsheet src ssh stable stack stake staking start static \
    status step store story string style sub subject summary surrogate symbol tab table tag target task temp template \
    term text theme thread thumb thumbnail ticket tile time timestamp title tmp to topic track tracking transaction \
    transfer tree trigger trusted tx ui underlying unique unit unknown unsubscribe update upload usage valid validation \
    validator value var variable variant variation verified verify video view visitor vote wait widget window with word \
    work worker workflow wrapped year zone";

/// The keys of these services are built into every copy of an app or page, unless the name says otherwise.
const CLIENT_SERVICES: &str = "adjust amplitude appcenter applovin appmetrica appsflyer aptabase bugsnag countly flurry \
    heap hotjar instabug ironsource logrocket mixpanel plausible posthog revenuecat smartlook superwall telemetrydeck tinymce \
    umami umeng uxcam";

/// Whether `word` could be the name of a service, since it means nothing else that is known here.
pub fn could_be_service(word: &[u8]) -> bool {
    word.len() >= 2 && !is_about_data(word) && !is_about_access(word)
}

/// Whether `word` suggests ordinary data rather than a credential.
pub fn is_about_data(word: &[u8]) -> bool {
    let singular = word.strip_suffix(b"s").unwrap_or(word);
    [HARMLESS_KEYS, HARMLESS_QUALIFIERS, ATTRIBUTES, EVERYDAY_WORDS].iter().any(|list| listed(list, word))
        || listed(EVERYDAY_WORDS, singular) && !listed("maps places news", word)
}

/// Whether `word` says what kind of credential it is, or whose.
pub fn is_about_access(word: &[u8]) -> bool {
    [SECRET_KEYS, SECRET_TOKENS, OWNERS].iter().any(|list| listed(list, word))
}

/// Whether `name` is that of a key that ships in every client by design.
pub fn is_client_side(name: &[u8]) -> bool {
    let has = |list: &str| words(name).any(|word| listed(list, word));
    let is_client_token = has("client") && has("facebook fb datadog dd rollbar parse paddle statsig adyen");
    let is_server_side = has("secret private admin auth server personal password management");
    // Google Tag Manager's snippet names its environment by `gtm_auth`.
    let is_in_snippet = name == b"gtm_auth";
    let is_in_manifest = has("android") && has("backup");
    is_in_snippet || (is_client_token || is_in_manifest || has(CLIENT_SERVICES)) && !is_server_side
}
