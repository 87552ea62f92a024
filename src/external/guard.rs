//! Keeps a link from making docsbuild reach into the network that it runs in.

use std::net::{IpAddr, Ipv4Addr};
use std::{error, fmt};

use ureq::Error;
use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::NextTimeout;
use url::Url;

/// Refuses private addresses. It checks the addresses that the connection will use, so a name cannot be
/// pointed elsewhere between the check and the connection.
#[derive(Debug, Default)]
pub struct PublicOnly(DefaultResolver);

impl Resolver for PublicOnly {
    fn resolve(&self, uri: &Uri, config: &Config, timeout: NextTimeout) -> Result<ResolvedSocketAddrs, Error> {
        let addresses = self.0.resolve(uri, config, timeout)?;
        if addresses.iter().any(|address| is_private(address.ip())) {
            return Err(Error::Other(Box::new(Refusal)));
        }
        Ok(addresses)
    }
}

#[derive(Debug)]
struct Refusal;

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the address is private")
    }
}

impl error::Error for Refusal {}

pub fn is_refusal(error: &Error) -> bool {
    matches!(error, Error::Other(cause) if cause.is::<Refusal>())
}

/// Whether the host has a private address when this machine looks it up. A proxy may get another answer.
pub fn resolves_to_private_address(url: &Url) -> bool {
    url.socket_addrs(|| None).is_ok_and(|addresses| addresses.iter().any(|address| is_private(address.ip())))
}

/// The names that RFC 2606 reserves for examples.
pub fn is_example(host: &str) -> bool {
    let host = format!(".{host}");
    [".example", ".invalid", ".example.com", ".example.net", ".example.org"].iter().any(|name| host.ends_with(name))
}

/// Whatever is not an address of the public internet.
fn is_private(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => {
            // "This network", multicast and above, carriers' NAT, protocol assignments, and benchmarking.
            let is_reserved =
                matches!(address.octets(), [0 | 224.., ..] | [100, 64..128, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]);
            is_reserved
                || address.is_private()
                || address.is_loopback()
                || address.is_link_local()
                || address.is_documentation()
        }
        IpAddr::V6(address) => match address.segments() {
            // NAT64 and 6to4 carry an IPv4 address.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                is_private(Ipv4Addr::from_bits(u32::from(high) << 16 | u32::from(low)).into())
            }
            // Teredo tunnels, and addresses for documentation.
            [0x2001, 0 | 0xdb8, ..] => true,
            // Only 2000::/3 is given out on the internet.
            [first, ..] => !(0x2000..0x4000).contains(&first),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_addresses_of_the_internet_are_public() {
        let private = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.2 169.254.1.1 172.31.0.1 192.168.0.1 198.18.0.1 224.0.0.1 \
                       255.255.255.255 :: ::1 fd00::1 fe80::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:7f00:1::";
        let public = "11.0.0.1 100.128.0.1 172.32.0.1 223.1.1.1 2600::1 ::ffff:11.0.0.1 64:ff9b::b00:1";
        for (addresses, expected) in [(private, true), (public, false)] {
            for address in addresses.split_whitespace() {
                assert_eq!(is_private(address.parse().unwrap()), expected, "{address}");
            }
        }
    }

    #[test]
    fn example_names_are_told_from_their_lookalikes() {
        assert!(["example.com", "hub.example.org", "kettle.example"].into_iter().all(is_example));
        assert!(!["myexample.com", "example.com.au"].into_iter().any(is_example));
    }
}
