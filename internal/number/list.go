package number

import (
	"encoding/binary"
)

// List appends the numbers at the start of b that each have a comma after them, and perhaps
// a space before. It gives their length in bytes. It reads them as Prefix does, but faster.
func List(values []float64, b []byte) (longer []float64, length int) {
	for {
		values, length = plainList(values, b, length)
		start := length
		if start < len(b) && b[start] == ' ' {
			start++
		}
		value, n, err := Prefix(b[start:])
		if err != nil || start+n >= len(b) || b[start+n] != ',' {
			return values, length
		}
		values, length = append(values, value), start+n+1
	}
}

// plainList goes on from b[done] for as long as values has room, and the numbers have no exponent and
// a short whole part. Its window spares it the checks of bounds.
func plainList(values []float64, b []byte, done int) ([]float64, int) {
	const window, wholeEnd = 40, 8
	for len(values) < cap(values) && done+window <= len(b) {
		text := (*[window]byte)(b[done:])
		i, sign := 0, 1.0
		if text[0] < '0' {
			if text[0] == ' ' {
				i++
			}
			if text[i] == '-' {
				i, sign = i+1, -1
			}
		}
		mantissa := uint64(text[i&31] - '0')
		if mantissa > 9 {
			break
		}
		for i++; text[i&31]-'0' <= 9 && i < wholeEnd; i++ {
			mantissa = mantissa*10 + uint64(text[i&31]-'0')
		}
		value := float64(int64(mantissa))
		if text[i&31] == '.' {
			i++
			first := i & 15
			if word := binary.LittleEndian.Uint64(text[first:]) ^ zeros; allDigits(word) {
				second, third := binary.LittleEndian.Uint64(text[first+8:])^zeros, binary.LittleEndian.Uint64(text[first+16:])^zeros
				more := leadingDigits(second)
				last := leadingDigits(third) & -(more >> 3)
				if i += 8 + more + last; i > maxDigits+1 && (mantissa != 0 || i-first > maxDigits) || last == 8 {
					break
				}
				mantissa = (mantissa*1e8+readEight(word))*wholePowers[more&15] + readFirst(second, more)
				var sure bool
				if value, sure = reciprocals[(i-first)&31].times(mantissa*wholePowers[last&15] + readFirst(third, last)); !sure {
					break
				}
			} else {
				for ; text[i&31]-'0' <= 9; i++ {
					mantissa = mantissa*10 + uint64(text[i&31]-'0')
				}
				value = float64(int64(mantissa)) / exactPowers[(i-first)&15]
			}
		}
		if text[i&31] != ',' {
			break
		}
		values, done = append(values, value*sign), done+i+1
	}
	return values, done
}
