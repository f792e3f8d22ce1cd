package netguard

import (
	"net/netip"
	"slices"
)

// Loopback is the ranges to allow for servers on this machine.
var Loopback = prefixes("127.0.0.0/8", "::1/128")

var (
	metadata    = prefixes("169.254.169.254/32", "fd00:ec2::254/128", "100.100.100.200/32", "168.63.129.16/32", "192.0.0.192/32")
	thisNetwork = prefixes("0.0.0.0/8", "::/128") // Linux takes these for the machine itself
	broadcast   = netip.MustParseAddr("255.255.255.255")
	// Beside those of Addr.IsPrivate: shared (RFC 6598), protocol, benchmarking, reserved, site-local and local-use NAT64 space.
	alsoPrivate = prefixes("100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4", "fec0::/10", "64:ff9b:1::/48")

	nat64      = prefixes("64:ff9b::/96")
	localNAT64 = prefixes("64:ff9b:1::/48")
	sixToFour  = prefixes("2002::/16")
)

func prefixes(texts ...string) (parsed []netip.Prefix) {
	for _, text := range texts {
		parsed = append(parsed, netip.MustParsePrefix(text))
	}
	return parsed
}

func within(ranges []netip.Prefix, address netip.Addr) bool {
	return slices.ContainsFunc(ranges, func(p netip.Prefix) bool { return p.Contains(address) })
}

// destination is where a packet ends up: the IPv4 address within an IPv6 one that is translated or tunnelled.
func destination(address netip.Addr) netip.Addr {
	address = address.WithZone("").Unmap() // a prefix contains no address that has a zone
	switch bytes := address.As16(); {
	case within(nat64, address), within(localNAT64, address):
		return netip.AddrFrom4([4]byte(bytes[12:]))
	case within(sixToFour, address):
		return netip.AddrFrom4([4]byte(bytes[2:6]))
	}
	return address
}

// objection names what is wrong with an address, or is "".
func (g Guard) objection(given netip.Addr) string {
	switch address := destination(given); {
	case within(metadata, address):
		return "a cloud metadata"
	case !address.IsValid() || within(thisNetwork, address):
		return "an unspecified"
	case address.IsMulticast() || address == broadcast:
		return "a multicast"
	case within(g.Allow, address):
		return ""
	case address.IsLoopback():
		return "a loopback"
	case address.IsLinkLocalUnicast():
		return "a link-local"
	case g.RefusePrivate && (address.IsPrivate() || within(alsoPrivate, address) || within(alsoPrivate, given.WithZone(""))):
		return "a private"
	}
	return ""
}

// IsPrivate reports whether all of a network lies in private address space.
func IsPrivate(network netip.Prefix) bool {
	private := slices.Concat(prefixes("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7"), alsoPrivate)
	return slices.ContainsFunc(private, func(p netip.Prefix) bool { return p.Bits() <= network.Bits() && p.Contains(network.Addr()) })
}
