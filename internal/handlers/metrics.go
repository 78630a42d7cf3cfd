package handlers

import (
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"thinwall/internal/answer"
)

// metrics labels requests by route pattern and answers by a served model's name, so no caller can add series.
type metrics struct {
	handler   http.Handler
	requests  *prometheus.CounterVec
	durations *prometheus.HistogramVec
	answers   *prometheus.CounterVec
	// lastAnswered spares most requests the search for their series.
	lastAnswered atomic.Pointer[modelCounter]
}

type modelCounter struct {
	prometheus.Counter
	model string
}

func newMetrics(s *Server) *metrics {
	all := prometheus.NewRegistry()
	all.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), stateCollector{s})
	add := promauto.With(all)
	return &metrics{
		handler: promhttp.HandlerFor(all, promhttp.HandlerOpts{MaxRequestsInFlight: 8}),
		requests: add.NewCounterVec(prometheus.CounterOpts{
			Name: "thinwall_http_requests_total", Help: "Requests, by route pattern and status.",
		}, []string{"route", "status"}),
		durations: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "thinwall_http_request_duration_seconds", Help: "Time from a request's headers to the end of its reply.",
			Buckets: []float64{.0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10},
		}, []string{"route"}),
		answers: add.NewCounterVec(prometheus.CounterOpts{
			Name: "thinwall_answers_total", Help: "Welds and scans, by outcome: answered, warned (outside the trained region) or refused.",
		}, []string{"model", "outcome"}),
	}
}

// route returns the observer of one route. Its series appear with its first request.
func (m *metrics) route(route string) func(status int, elapsed time.Duration) {
	duration := sync.OnceValue(func() prometheus.Observer { return m.durations.WithLabelValues(route) })
	succeeded := sync.OnceValue(func() prometheus.Counter { return m.requests.WithLabelValues(route, "200") })
	return func(status int, elapsed time.Duration) {
		duration().Observe(elapsed.Seconds())
		if status == http.StatusOK {
			succeeded().Inc()
		} else {
			m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
		}
	}
}

func (m *metrics) countAnswers(model string, outcome answer.Outcome, count int) {
	switch last := m.lastAnswered.Load(); {
	case count == 0:
	case outcome != answer.Answered:
		m.answers.WithLabelValues(model, outcome.String()).Add(float64(count))
	case last == nil || last.model != model:
		last = &modelCounter{m.answers.WithLabelValues(model, outcome.String()), model}
		m.lastAnswered.Store(last)
		fallthrough
	default:
		last.Add(float64(count))
	}
}
