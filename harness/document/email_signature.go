package document

import "bytes"

// signedContent takes the message out of an opaque S/MIME signature (RFC 5652), which it does not check. What is encrypted gives nothing.
// Mail programs write the message in chunks within elements of no stated length, which package asn1 refuses.
func signedContent(der []byte) (content []byte, whole bool) {
	const (
		pkcs7                        = "\x06\x09\x2A\x86\x48\x86\xF7\x0D\x01\x07" // the start of both identifiers
		signedData, data             = pkcs7 + "\x02", pkcs7 + "\x01"
		octets, chunked, contextZero = 0x04, 0x24, 0xA0
	)
	if !bytes.Contains(der[:min(len(der), 32)], []byte(signedData)) {
		return nil, false
	}
	_, rest, _ := bytes.Cut(der, []byte(data))
	for len(rest) >= 2 && (rest[0] == octets || rest[0] == chunked || rest[0] == contextZero) {
		tag := rest[0]
		var length int
		length, rest = berLength(rest[1:])
		if tag == octets {
			content, rest = append(content, rest[:length]...), rest[length:]
		}
	}
	return content, len(rest) >= 2 // the signature follows
}

// berLength reads an element's length, and limits it to what is there.
func berLength(b []byte) (length int, rest []byte) {
	if b[0] < 0x80 {
		return min(int(b[0]), len(b)-1), b[1:]
	}
	end := min(1+int(b[0]&0x7F), len(b))
	for _, digit := range b[1:end] {
		length = min(length<<8|int(digit), len(b)-end)
	}
	return length, b[end:]
}
