package shop

import (
	"bytes"
	"image"
	"image/jpeg"
	"math/rand/v2"
)

// photoOf draws a product's JPEG. Its grain gives it the size, and the cost to decode, of a thumbnail photograph.
func photoOf(id int) ([]byte, error) {
	const side = 240
	random := rand.New(rand.NewPCG(uint64(id), 2))
	photo := image.NewYCbCr(image.Rect(0, 0, side, side), image.YCbCrSubsampleRatio420)
	for i := range photo.Y {
		photo.Y[i] = uint8(70 + (i%side+i/side)/4 + random.IntN(20))
	}
	blue, red := uint8(88+random.IntN(80)), uint8(88+random.IntN(80))
	for i := range photo.Cb {
		photo.Cb[i], photo.Cr[i] = blue, red
	}
	var encoded bytes.Buffer
	err := jpeg.Encode(&encoded, photo, nil)
	return encoded.Bytes(), err
}
