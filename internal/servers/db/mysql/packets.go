package mysql

// packets finds the packets in one direction of a connection. Each has
// three bytes of length and one of sequence, which a command sets back to zero.
type packets struct {
	header  []byte
	left    int // of the payload
	payload []byte
}

const (
	headerSize = 4
	keptSize   = 16 << 10 // of a payload, which is enough to tell a read from a write
)

// feed takes the next bytes, and visits the beginning of each packet that they complete.
func (p *packets) feed(data []byte, visit func(sequence byte, payload []byte)) {
	for len(data) > 0 {
		if missing := headerSize - len(p.header); missing > 0 {
			taken := min(missing, len(data))
			p.header = append(p.header, data[:taken]...)
			data = data[taken:]
			if taken < missing {
				return
			}
			p.left = int(p.header[0]) | int(p.header[1])<<8 | int(p.header[2])<<16
		}
		taken := min(p.left, len(data))
		p.payload = append(p.payload, data[:min(taken, keptSize-len(p.payload))]...)
		data = data[taken:]
		p.left -= taken
		if p.left == 0 {
			visit(p.header[3], p.payload)
			p.header = p.header[:0]
			p.payload = p.payload[:0]
		}
	}
}
