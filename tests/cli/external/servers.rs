//! A web server and a proxy, on loopback.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::support::Project;

type Log = Arc<Mutex<Vec<String>>>;

pub struct Server {
    pub url: String,
    pub address: SocketAddr,
    /// Such as `HEAD /ok`.
    requests: Log,
    /// The PEM of the authority that signed its certificate.
    authority: String,
}

impl Server {
    pub fn start() -> Self {
        Self::listen("http", String::new(), serve)
    }

    pub fn start_with_tls() -> Self {
        let mut authority = CertificateParams::default();
        authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        authority.distinguished_name.push(DnType::CommonName, "Test authority");
        let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
        let key = KeyPair::generate().unwrap();
        let certificate =
            CertificateParams::new(["127.0.0.1".to_owned()]).unwrap().signed_by(&key, &authority).unwrap();
        let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let config = ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions().unwrap();
        let config = config.with_no_client_auth().with_single_cert(vec![certificate.into()], key);
        let config = Arc::new(config.unwrap());
        Self::listen("https", authority.pem(), move |stream, log| {
            serve(StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream), log)
        })
    }

    /// Speaks HTTP and SOCKS5, and connects only to `target`, whatever it is asked for.
    pub fn start_proxy(target: &Server) -> Self {
        let target = target.address;
        Self::listen("http", String::new(), move |stream, log| relay(stream, target, log))
    }

    fn listen(
        scheme: &str,
        authority: String,
        handle: impl Fn(TcpStream, &Log) -> io::Result<()> + Clone + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let server = Self { url: format!("{scheme}://{address}"), address, requests: Log::default(), authority };
        let log = server.requests.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (handle, log) = (handle.clone(), log.clone());
                thread::spawn(move || handle(stream, &log));
            }
        });
        server
    }

    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }

    /// A page with a link to each of `paths`, from line 1. `roots/ca.pem` has the server's authority.
    pub fn project(&self, settings: &str, paths: &[&str]) -> Project {
        let links: String = paths.iter().map(|path| format!("[a]({}{path})\n", self.url)).collect();
        Project::new(&[
            ("docs/index.md", &format!("{links}\n# T\n")),
            ("docs/docsbuild.toml", settings),
            ("roots/ca.pem", &self.authority),
        ])
    }
}

fn read_head(stream: &mut impl Read) -> io::Result<String> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        head.push(read_bytes::<1>(stream)?[0].into());
    }
    Ok(head)
}

fn read_bytes<const COUNT: usize>(stream: &mut impl Read) -> io::Result<[u8; COUNT]> {
    let mut bytes = [0; COUNT];
    stream.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn request_line(head: &str) -> &str {
    head.lines().next().unwrap().trim_end_matches(" HTTP/1.1")
}

fn serve(mut stream: impl Read + Write, log: &Log) -> io::Result<()> {
    let head = read_head(&mut stream)?;
    let request = request_line(&head).to_owned();
    let is_repeat = log.lock().unwrap().contains(&request);
    log.lock().unwrap().push(request.clone());
    let Some(answer) = answer(&request, &head.to_lowercase(), is_repeat) else {
        return stream.read_to_end(&mut Vec::new()).map(drop);
    };
    write!(stream, "HTTP/1.1 {answer}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")?;
    stream.flush()
}

fn answer(request: &str, head: &str, is_repeat: bool) -> Option<String> {
    let answer = match request.split_once(' ').unwrap() {
        (_, "/ok" | "/hop/0") | ("GET", "/no-head" | "/head-misled") => "200 OK",
        (_, "/no-head") => "405 Method Not Allowed",
        (_, "/moved") => "301 Moved\r\nLocation: ok",
        (_, "/moved-away" | "/head-misled") => "302 Found\r\nLocation: /gone",
        (_, "/loop") => "302 Found\r\nLocation: /loop",
        (_, "/only-html") if head.contains("\naccept: text/html") => "200 OK",
        (_, "/sign-in") => "302 Found\r\nSet-Cookie: a=1\r\nSet-Cookie: b=2; Path=/; HttpOnly\r\nLocation: /inside",
        (_, "/sign-in-elsewhere") => "302 Found\r\nSet-Cookie: a=1\r\nSet-Cookie: b=2; Path=/x\r\nLocation: /inside",
        (_, "/inside") if head.contains("\ncookie: a=1; b=2\r") => "200 OK",
        (_, "/busy") if is_repeat => "200 OK",
        (_, "/busy") => "503 Busy\r\nRetry-After: Sun, 06 Nov 1994 08:49:37 GMT",
        (_, "/limited") => "429 Too Many\r\nRetry-After: 86400",
        (_, "/forbidden" | "/inside") => "403 Forbidden",
        (_, "/silent") => return None,
        (_, path) if let Some(left) = path.strip_prefix("/hop/") => {
            return Some(format!("307 Again\r\nLocation: {}", left.parse::<u8>().unwrap() - 1));
        }
        _ => "404 Not Found",
    };
    Some(answer.to_owned())
}

/// Logs what the client asks for, with its credentials.
fn relay(mut client: TcpStream, target: SocketAddr, log: &Log) -> io::Result<()> {
    let mut server = TcpStream::connect(target)?;
    let mut first = [0];
    client.peek(&mut first)?;
    if first == [5] {
        let [_, method_count] = read_bytes(&mut client)?;
        client.read_exact(&mut vec![0; method_count.into()])?;
        client.write_all(&[5, 0])?;
        let [_, _, _, _, address @ .., high, low] = read_bytes::<10>(&mut client)?;
        log.lock().unwrap().push(format!("SOCKS {}:{}", Ipv4Addr::from(address), u16::from_be_bytes([high, low])));
        client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
    } else {
        let head = read_head(&mut client)?;
        let credentials = head.lines().find_map(|line| line.strip_prefix("Proxy-Authorization:"));
        log.lock().unwrap().push(format!("{}{}", request_line(&head), credentials.unwrap_or_default()));
        if head.starts_with("CONNECT") {
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        } else {
            server.write_all(head.replacen(&format!("http://{target}"), "", 1).as_bytes())?;
        }
    }
    let (mut from_client, mut to_server) = (client.try_clone()?, server.try_clone()?);
    thread::spawn(move || io::copy(&mut from_client, &mut to_server));
    io::copy(&mut server, &mut client)?;
    client.shutdown(Shutdown::Both)
}
