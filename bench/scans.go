package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"thinwall/internal/impact/plate"
	"thinwall/internal/impact/scan/scanner"
	"thinwall/internal/testkit/skins"
)

// dent simulates an impact, which the demo's model has not been trained on.
func (l *lab) dent() (*plate.Shape, error) {
	impact := plate.Impact{X: 15.1, Y: 7.4, VX: 70.8, VY: 69.1, VZ: 100.4}
	result, err := plate.Simulate(l.ctx, plate.DefaultSetup(), plate.NewCase(impact, 0.2))
	if err != nil {
		return nil, err
	}
	return result.Rest, nil
}

// scanOf gives about that many points of the default plate: noisy, with strays, and in a pose of their own.
func (l *lab) scanOf(shape *plate.Shape, points int) []float64 {
	size := plate.DefaultSetup().Plate
	spacing := math.Sqrt(size.Length * size.Width / float64(points))
	return scanner.Scan(shape, scanner.Settings{
		Spacing: spacing, Noise: 0.02, Strays: 0.002, Tilt: 0.7, Shift: 80, Seed: l.seed,
	})
}

func xyzFile(xyz []float64) ([]byte, error) {
	var file bytes.Buffer
	err := scanner.WriteXYZ(&file, "simulated", xyz)
	return file.Bytes(), err
}

func plyFile(xyz []float64) ([]byte, error) {
	file := fmt.Appendf(nil,
		"ply\nformat binary_little_endian 1.0\nelement vertex %d\nproperty float x\nproperty float y\n"+
			"property float z\nend_header\n", len(xyz)/3)
	single := make([]float32, len(xyz))
	for i, value := range xyz {
		single[i] = float32(value)
	}
	return binary.Append(file, binary.LittleEndian, single)
}

func pointsJSON(xyz []float64) ([]byte, error) {
	points := joined(len(xyz)/3, func(i int) string {
		return fmt.Sprintf("[%.3f,%.3f,%.3f]", xyz[3*i], xyz[3*i+1], xyz[3*i+2])
	})
	return fmt.Appendf(nil, `{"points":[%s]}`, points), nil
}

// hail is a synthetic scan of a curved skin, with a dent for each 5,000 points.
func (l *lab) hail(points int) ([]byte, error) {
	const spacing = 0.9
	random := rand.New(rand.NewPCG(l.seed, 0))
	side := spacing * math.Sqrt(float64(points))
	skin := skins.Random(random, side, side, spacing)
	skin.AddDents(random, points/5000, 12, 35)
	var xyz []float64
	for _, p := range skin.Scan(random) {
		xyz = append(xyz, p.X, p.Y, p.Z)
	}
	return xyzFile(xyz)
}

func (l *lab) scanSeries() []series {
	// The largest stays under the limit of 10,000,000 points, strays included.
	points := []int{99_000, 990_000, 9_900_000}
	dent := sync.OnceValues(l.dent)
	return []series{
		{"points", points, l.dentSteps},
		{"inspections", []int{10, 100}, l.inspectionSteps},
		{"points", points, func(points int) []step { return l.impactSteps(dent, points) }},
	}
}

func (l *lab) dentSteps(points int) []step {
	scan := sync.OnceValues(func() ([]byte, error) { return l.hail(points) })
	return []step{
		{name: "dents", title: "Measure hail in an XYZ scan", input: scan,
			send: l.each("POST /inspect/dents"), command: "inspect dents FILE"},
		{name: "dents-kept", title: "The same, stored", needed: true, upTo: 1_000_000, input: scan,
			send: once("POST /inspect/dents?inspection_id=kept")},
		{name: "dents-read", title: "Read that inspection", upTo: 1_000_000, send: l.each("GET /inspections/kept")},
	}
}

func (l *lab) inspectionSteps(count int) []step {
	return []step{
		{name: "inspections", title: "Store inspections of 5,000 points", needed: true,
			input: func() ([]byte, error) { return l.hail(5000) },
			send:  all(count, "POST /inspect/dents?inspection_id="+idMark)},
		{name: "inspections-list", title: "List them", send: l.each("GET /inspections?limit=1000")},
		{name: "inspections-delete", title: "Delete them", send: func(s *server, _ []byte) (time.Duration, error) {
			return once("DELETE /inspections?before="+time.Now().UTC().Format(time.RFC3339Nano))(s, nil)
		}},
	}
}

func (l *lab) impactSteps(dent func() (*plate.Shape, error), points int) []step {
	scan := func(file func([]float64) ([]byte, error)) input {
		return func() ([]byte, error) {
			shape, err := dent()
			if err != nil {
				return nil, err
			}
			return file(l.scanOf(shape, points))
		}
	}
	identify := l.each("POST /identify/impact?friction=0.2")
	return []step{
		{name: "identify", title: "Impact from an XYZ scan", input: scan(xyzFile), send: identify},
		{name: "identify-ply", title: "From a binary PLY", input: scan(plyFile), send: identify},
		{name: "identify-json", title: "From JSON", upTo: 1_000_000, input: scan(pointsJSON), send: identify},
		{name: "search", title: "Impact without a campaign", upTo: 1_000_000, input: scan(xyzFile),
			send: searchJob, command: "identify FILE --setup examples/setup.yaml --friction 0.2"},
	}
}

// searchJob sends a scan with the default setup.
func searchJob(s *server, scan []byte) (time.Duration, error) {
	const part = "--part\r\nContent-Disposition: form-data; name=%[1]q; filename=%[1]q\r\n\r\n%s\r\n"
	form := fmt.Appendf(nil, part, "setup", "{}")
	form = fmt.Appendf(form, part, "scan", scan)
	form = append(form, "--part--\r\n"...)
	request := bytes.Replace(call{path: "/jobs/identification?friction=0.2", body: form}.wire(),
		[]byte("application/octet-stream"), []byte("multipart/form-data; boundary=part"), 1)
	return s.timeJob(request)
}
