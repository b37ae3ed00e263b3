//! Lists the cues: the words and marks, such as `password` or `://`, near which a secret with no prefix may be.

/// A kind of cue. It decides which finder (a function that recognises one form of secret) reads the text there.
#[derive(Clone, Copy)]
pub enum Cue {
    /// The start of a JSON Web Token.
    Jwt,
    /// The noun of a name, such as the `key` of `api_key`.
    Keyword,
    /// "Password" or "key" in Chinese.
    ChineseLabel,
    /// A scheme of HTTP authentication, such as `Bearer`.
    Scheme,
    /// The `://` of a URL, which may hold a password or a key.
    Url,
    /// Go's form of a MySQL address.
    Dsn,
    /// Oracle's form of a JDBC address.
    Oracle,
    /// The name of HTTP's `Cookie` header.
    Cookie,
    /// A private field of a key in XML, in JSON (which may be inside a string), or in a program's literal.
    KeyField,
    /// A call whose first argument is a key.
    KeyCall,
    /// A program that takes a password as an argument.
    Command,
    /// A call that takes a user and then a password.
    PasswordCall,
    /// A call that types into a web page's form.
    FormCall,
    /// SQL's `IDENTIFIED BY`.
    Sql,
    /// The `VALUES` of an `INSERT`.
    Rows,
    /// A command that may write a password into a pipe.
    Pipe,
    /// The constructor of an API's client.
    Client,
    /// A call that encodes a user and password.
    Login,
}

/// Each cue's anchors, separated by spaces, or by bars if they hold spaces. An anchor has at least three bytes, and its
/// letter case counts.
pub const CUES: &[(Cue, &str)] = &[
    (Cue::Jwt, "eyJ"),
    (Cue::Keyword, "key Key KEY token Token TOKEN secret Secret SECRET pass Pass PASS pwd Pwd PWD _PAT psk PSK"),
    (Cue::Keyword, "auth Auth AUTH creden Creden CREDEN creds CREDS sig= appid= SALT mnemonic Mnemonic MNEMONIC"),
    (Cue::Keyword, "_pw _PW pw= dpw tpw senha Senha SENHA contrasena CONTRASENA PEPPER"),
    (Cue::Keyword, "_pat .pat _api _API _hash _HASH _sk _SK .sk .login _LOGIN _COOKIE _cookie _LICENSE _license"),
    (Cue::Keyword, "phrase PHRASE Phrase bearer BEARER code= accounts Accounts"),
    (Cue::ChineseLabel, "密码 密钥 秘钥 令牌"),
    (Cue::Scheme, "Bearer bearer Basic"),
    (Cue::Url, "://"),
    (Cue::Dsn, "@tcp("),
    (Cue::Command, "curl mysql mariadb sshpass login mongo redis-cli sqlcmd ldapsearch"),
    (Cue::Command, "ldapadd ldapmodify mosquitto_ smbclient sqlplus htpasswd rabbitmqctl lftp ipmitool unzip openssl"),
    (Cue::Command, "unlock-keychain create-keychain"),
    (Cue::PasswordCall, "login( auth=( Auth( Credential( Credentials( getConnection( mysqli( connect( PDO( jwt.sign("),
    (
        Cue::PasswordCall,
        "jwt.verify( jwt.encode( jwt.decode( createHmac( Sequelize( PasswordAuthentication( WiFi.begin(",
    ),
    (Cue::PasswordCall, ".basic( authenticate( simple_bind_s( JWT.encode( JWT.decode( JWT::encode( JWT::decode("),
    (Cue::KeyCall, "Fernet( SecretKeySpec( SecurityKey( hmacShaKeyFor( HMAC256( HMAC512( SignedString( cookieParser("),
    (Cue::KeyCall, "-SecureString hmac.new( hmac.New(sha256.New, AES.new( TOTP( Wallet( from_key( from_secret( .auth("),
    (Cue::FormCall, ".fill( .type( .send_keys( .sendKeys( .SendKeys("),
    (Cue::Login, "btoa("),
    (Cue::KeyField, r#""d": "p": "q": "dp": "dq": "qi": "k": <D> <P> <Q> <DP> <DQ> <InverseQ>"#),
    (Cue::KeyField, r#"'d': "d\":"#),
    (Cue::KeyField, r#"d: "|p: "|q: "|qi: "|k: "|d: '|p: '|q: '|qi: '|k: '|d:"|d:'|k:"|k:'"#),
    (Cue::Oracle, "oracle:thin:"),
    (Cue::Cookie, "Cookie: cookie:"),
    (Cue::Sql, "IDENTIFIED identified"),
    (Cue::Rows, "VALUES values"),
    (Cue::Pipe, "echo printf"),
    (Cue::Client, "Client( Api( API( SDK( Sdk("),
];
