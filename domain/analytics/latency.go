package analytics

import (
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/fault"
)

// bucketsPerDoubling fixes the buckets for good, since rollups store them. A percentile is within 2.2% of the truth.
const bucketsPerDoubling = 16

// Latency counts durations by bucket. Bucket 0 holds those under a microsecond.
type Latency map[uint16]int64

// BucketOf is the bucket that counts a duration.
func BucketOf(d time.Duration) uint16 {
	if d < time.Microsecond {
		return 0
	}
	return 1 + uint16(bucketsPerDoubling*math.Log2(float64(d)/float64(time.Microsecond)))
}

func (l Latency) add(bucket uint16, count int64) {
	if l[bucket] += count; l[bucket] == 0 {
		delete(l, bucket)
	}
}

// Percentiles returns, for each share, the duration that it does not exceed: the middle of its bucket.
func (l Latency) Percentiles(shares ...float64) []time.Duration {
	var total int64
	for _, count := range l {
		total += count
	}
	buckets, found := slices.Sorted(maps.Keys(l)), make([]time.Duration, len(shares))
	for i, share := range shares {
		remaining := int64(math.Ceil(share * float64(total)))
		for _, bucket := range buckets {
			if remaining -= l[bucket]; remaining <= 0 {
				if bucket > 0 {
					found[i] = time.Duration(math.Exp2((float64(bucket)-0.5)/bucketsPerDoubling) * float64(time.Microsecond))
				}
				break
			}
		}
	}
	return found
}

// Encode writes each bucket and its count as unsigned varints.
func (l Latency) Encode() []byte {
	encoded := make([]byte, 0, 3*len(l))
	for bucket, count := range l {
		encoded = binary.AppendUvarint(binary.AppendUvarint(encoded, uint64(bucket)), uint64(count))
	}
	return encoded
}

// DecodeLatency reads what Encode wrote.
func DecodeLatency(encoded []byte) (Latency, error) {
	l := make(Latency, len(encoded)/3)
	for len(encoded) > 0 {
		bucket, n := binary.Uvarint(encoded)
		count, m := binary.Uvarint(encoded[max(n, 0):])
		if n <= 0 || m <= 0 {
			return nil, fault.Damaged(errors.New("a stored latency histogram cannot be read"))
		}
		l[uint16(bucket)], encoded = int64(count), encoded[n+m:]
	}
	return l, nil
}
