package main

import (
	"net/http"
	"slices"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"thinwall/internal/testkit/cluster"
)

// promotions goes round more versions than a server keeps loaded, so that each promotion reads a file.
func promotions(r rig) {
	const versions = 20
	server := r.program.Start(r)
	load := r.startLoad(cluster.InTurn(server), server)
	for shift := 1; shift < versions; shift++ {
		server.Train(float64(shift))
	}
	done := 0
	promote := func(count int) {
		for range count {
			done++
			version := done%versions + 1
			server.Promote(version).Is(http.StatusOK)
			require.EqualValues(r, version, server.Predict("").Get("model.version").Int(),
				"the answer just after a promotion")
		}
	}
	// The figures are the least of several, which leaves out the requests that happen to be in flight.
	// The heap goal moves only at a collection, so a sample lasts for several.
	const collections = 12
	count := size(r, 2000, 400)
	sample := func() (heap, goroutines float64) {
		var heaps, counts []float64
		first := server.Metric("go_gc_duration_seconds_count")
		for server.Metric("go_gc_duration_seconds_count") < first+collections {
			promote(4)
			heaps = append(heaps, server.Metric("go_memstats_next_gc_bytes"))
			counts = append(counts, server.Metric("go_goroutines"))
		}
		return slices.Min(heaps), slices.Min(counts)
	}
	promote(count / 5)
	heapBefore, goroutinesBefore := sample()
	promote(2 * count / 5)
	heapAfter, goroutinesAfter := sample()

	r.Logf("%d promotions: heap goal %.1f then %.1f MiB, goroutines %.0f then %.0f",
		done, heapBefore/mib, heapAfter/mib, goroutinesBefore, goroutinesAfter)
	// Pooled buffers alone move the goal by up to 2 MiB.
	assert.Less(r, heapAfter, heapBefore+4*mib, "the heap grows by more than the history")
	assert.LessOrEqual(r, goroutinesAfter, goroutinesBefore+spareGoroutines, "goroutines leak")
	assert.Len(r, server.Get("/models/weld-width/history").Get("history").Array(), done+1)
	load.Audit(server, nil)
}

const (
	mib = 1 << 20
	// spareGoroutines covers the connections that a load opens and closes by itself. A leak would be hundreds.
	spareGoroutines = 30
)

func rollingRestart(r rig) {
	site, _ := r.site()
	// With so long a lease, a job that is not handed over would hang the audit.
	replicas := []*cluster.Server{
		site.Replica(r, "--drain-delay=1s", "--job-lease=1h"), site.Replica(r, "--drain-delay=1s", "--job-lease=1h"),
	}
	load := r.startLoad(cluster.Balance(r, replicas...), replicas...).WithJobs()
	var slowest time.Duration
	count := size(r, 10, 2)
	for i := range count {
		replica := replicas[i%2]
		slowest = max(slowest, replica.Stop())
		replica.Start()
		cluster.Await(r, "the new process gets traffic", func() bool {
			return replica.Metric(`thinwall_http_requests_total{route="/measurements",status="200"}`) > 0
		})
	}
	r.Logf("%d restarts with a drain delay of 1 s: the slowest exit took %.1f s", count, slowest.Seconds())
	load.Audit(replicas[0], nil)
}
