package httpapi

import (
	"cmp"

	"github.com/gofiber/fiber/v2"

	"github.com/mcpd/mcpd/adapters/casefile"
	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/app/evaluation"
	"github.com/mcpd/mcpd/domain/dataset"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/scope"
	"github.com/mcpd/mcpd/domain/value"
)

func (s *Server) createDataset(r *request) (any, error) {
	wanted, err := readBody(s, r, wire.ReadDataset)
	if err = cmp.Or(err, s.enter(r, wanted.Project)); err != nil {
		return nil, err
	}
	d, created, err := evaluation.CreateDataset{Library: s.Quality.Library}.Run(r.ctx, r.project, wanted.Thing)
	if err != nil {
		return nil, err
	}
	if created {
		r.http.Status(fiber.StatusCreated)
	}
	return s.showDataset(r, d)
}

func (s *Server) showDataset(r *request, d dataset.Dataset) (any, error) {
	counts, err := s.Quality.Items.Count(r.ctx, r.project, document.Query{Parent: d.ID})
	return wire.FromDataset(r.projectName, d, counts[d.ID]), err
}

func (s *Server) getDataset(r *request) (any, error) {
	d, err := s.Quality.Datasets.Get(r.ctx, r.project, r.ownedID())
	if err != nil {
		return nil, err
	}
	return s.showDataset(r, d)
}

func (s *Server) listDatasets(r *request) (any, error) {
	page, err := pageOf(r, s.Quality.Datasets, "")
	if err != nil {
		return nil, err
	}
	counts, err := s.Quality.Items.Count(r.ctx, r.project, document.Query{})
	return wire.DatasetList{Paged: paged(page.Next), Items: wire.Each(page.Items, func(d dataset.Dataset) wire.Dataset {
		return wire.FromDataset(r.projectName, d, counts[d.ID])
	})}, err
}

func (s *Server) addDatasetItems(r *request) (any, error) {
	body, err := s.body(r)
	if err != nil {
		return nil, err
	}
	drafts, err := casefile.Read(body)
	if err != nil {
		return nil, err
	}
	items, replaced, err := evaluation.AddCases{Library: s.Quality.Library}.Run(r.untimed(), r.project, r.ownedID(), drafts)
	r.http.Status(fiber.StatusCreated)
	return wire.DatasetItemsAdded{
		Added: int64(len(items) - replaced), Replaced: int64(replaced), IDs: wire.Each(items, func(i dataset.Item) string { return i.ID }),
	}, err
}

func (s *Server) listDatasetItems(r *request) (any, error) {
	page, err := pageOf(r, s.Quality.Items, r.ownedID())
	return wire.DatasetItemList{Items: wire.Each(page.Items, wire.FromItem), Paged: paged(page.Next)}, err
}

func (s *Server) replaceDatasetItem(r *request) (any, error) {
	draft, err := readBody(s, r, func(v value.Value) (dataset.Draft, error) { return casefile.Draft("the case", v) })
	if err != nil {
		return nil, err
	}
	draft.ID = r.text("item_id")
	item, err := evaluation.AddCases{Library: s.Quality.Library}.Replace(r.ctx, r.project, r.ownedID(), draft)
	return wire.FromItem(item), err
}

func (s *Server) deleteDatasetItem(r *request) (any, error) {
	deleted, err := evaluation.Delete{Library: s.Quality.Library}.Item(r.ctx, r.project, r.ownedID(), r.text("item_id"))
	return wire.Removed{Deleted: deleted}, err
}

func (s *Server) exportDataset(r *request) (any, error) {
	format, header, mediaType := casefile.JSONLine, "", "application/x-ndjson"
	if r.text("format") == "csv" {
		format, header, mediaType = casefile.CSVRow, casefile.CSVHeader, "text/csv; charset=utf-8"
	}
	items := s.Quality.Items.Each(r.untimed(), r.project, document.Query{Parent: r.ownedID(), Rising: true})
	err := s.stream(r, joined(
		func(yield func(wire.Line, error) bool) { yield(wire.Line{Text: []byte(header)}, nil) },
		linesOf(items, func(item dataset.Item) wire.Line { return wire.Line{Text: format(item), Traces: item.Key().Links()} }),
	))
	r.http.Set(fiber.HeaderContentType, mediaType)
	return nil, err
}

func (s *Server) captureIntoDataset(r *request) (any, error) {
	wanted, err := readBody(s, r, wire.ReadCapture)
	if err != nil {
		return nil, err
	}
	// The source's own audit log gets a row too, or a read of its trace would not show there.
	atSource := *r
	atSource.projectName, atSource.served = cmp.Or(wanted.Project, r.projectName), []string{wanted.Thing.TraceID}
	var item dataset.Item
	source, err := r.caller.Enter(scope.Read, atSource.projectName)
	if err == nil {
		item, err = evaluation.CaptureCase{Library: s.Quality.Library}.Run(r.ctx, r.project, r.ownedID(), source, wanted.Thing)
	}
	if atSource.projectName == r.projectName {
		r.served = atSource.served
	} else {
		s.recordOutcome(&atSource, err)
	}
	r.http.Status(fiber.StatusCreated)
	return wire.FromItem(item), err
}
