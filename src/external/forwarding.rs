//! Plain HTTP through a proxy, asked for as `GET http://host/path`.
//!
//! ureq asks for a tunnel with CONNECT whatever the scheme, which most proxies allow only to port 443.

use base64::prelude::{BASE64_STANDARD, Engine};
use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{Buffers, ConnectionDetails, Connector, DefaultConnector, NextTimeout, Transport};
use ureq::{Agent, Error, Proxy};

/// `config` must name no proxy. The agent can send only requests without a body.
pub fn agent(config: Config, proxy: &Proxy) -> Agent {
    let connector = ToProxy { proxy: proxy.clone(), connector: DefaultConnector::default() };
    Agent::with_parts(config, connector, ProxyAddress(proxy.uri().clone()))
}

/// Gives the proxy's address for every host.
#[derive(Debug)]
struct ProxyAddress(Uri);

impl Resolver for ProxyAddress {
    fn resolve(&self, _: &Uri, config: &Config, timeout: NextTimeout) -> Result<ResolvedSocketAddrs, Error> {
        DefaultResolver::default().resolve(&self.0, config, timeout)
    }
}

#[derive(Debug)]
struct ToProxy {
    proxy: Proxy,
    connector: DefaultConnector,
}

impl Connector for ToProxy {
    type Out = Forwarding;

    fn connect(&self, details: &ConnectionDetails, _: Option<()>) -> Result<Option<Forwarding>, Error> {
        let to_proxy = ConnectionDetails {
            uri: self.proxy.uri(),
            addrs: details.addrs.clone(),
            current_time: details.current_time.clone(),
            run_connector: details.run_connector.clone(),
            register_shutdown: details.register_shutdown.clone(),
            ..*details
        };
        let Some(connection) = self.connector.connect(&to_proxy, None)? else { return Ok(None) };
        let port = details.uri.port().map(|port| format!(":{port}")).unwrap_or_default();
        let origin = format!("http://{}{port}", details.uri.host().unwrap_or_default());
        let mut authorization = String::new();
        if let Some(user) = self.proxy.username() {
            let credentials = BASE64_STANDARD.encode(format!("{user}:{}", self.proxy.password().unwrap_or_default()));
            authorization = format!("Proxy-Authorization: Basic {credentials}\r\n");
        }
        Ok(Some(Forwarding { connection, origin, authorization }))
    }
}

#[derive(Debug)]
struct Forwarding {
    connection: Box<dyn Transport>,
    origin: String,
    /// A whole header line, or nothing.
    authorization: String,
}

impl Transport for Forwarding {
    fn buffers(&mut self) -> &mut dyn Buffers {
        self.connection.buffers()
    }

    /// Without a body, the output is the head of one request.
    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        let output = self.connection.buffers().output();
        // `GET /path` becomes `GET http://host/path`, and the credentials follow that first line.
        let head = String::from_utf8_lossy(&output[..amount]).replacen(' ', &format!(" {}", self.origin), 1);
        let head = head.replacen("\r\n", &format!("\r\n{}", self.authorization), 1);
        let Some(room) = output.get_mut(..head.len()) else { return Err(Error::BadUri("it is too long".into())) };
        room.copy_from_slice(head.as_bytes());
        self.connection.transmit_output(head.len(), timeout)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        self.connection.await_input(timeout)
    }

    fn is_open(&mut self) -> bool {
        self.connection.is_open()
    }
}
