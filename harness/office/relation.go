package office

import (
	"path"
	"strings"
)

// Relation leads from a part to another, or to an address outside the file.
type Relation struct {
	// Kind is the last word of the relationship's type. Only the first words differ between the strict and transitional standards.
	Kind    string
	Part    *Part
	Address string
}

// relations is a parsed .rels part.
type relations struct {
	all  []Relation
	byID map[string]Relation
	err  error
}

// Main is the part that the file itself refers to: the document, workbook or presentation. It is nil if none is named.
func (p *Package) Main() *Part { return (&Part{pkg: p}).Related("officeDocument") }

// Relations lists what the part refers to. To the methods below, a damaged list is an empty one.
func (p *Part) Relations() ([]Relation, error) {
	found := p.related()
	return found.all, found.err
}

// Related is the first part related to p as kind, or nil.
func (p *Part) Related(kind string) *Part {
	for _, r := range p.related().all {
		if r.Kind == kind {
			return r.Part
		}
	}
	return nil
}

// ByID is the relation with an id. It is zero if there is none.
func (p *Part) ByID(id string) Relation { return p.related().byID[id] }

func (p *Part) related() *relations {
	if p == nil {
		return &relations{}
	}
	folder, base := path.Split(p.Name)
	list := p.pkg.Part(folder + "_rels/" + base + ".rels")
	if list.relations == nil {
		list.relations = p.pkg.readRelations(folder, list)
	}
	return list.relations
}

func (p *Package) readRelations(folder string, list *Part) *relations {
	if !list.Exists() {
		return &relations{}
	}
	var stored struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
			Mode   string `xml:"TargetMode,attr"`
		} `xml:"Relationship"`
	}
	if err := list.Decode(&stored); err != nil {
		list.noteDamage()
		return &relations{err: err}
	}
	found := &relations{byID: map[string]Relation{}}
	for _, s := range stored.All {
		r := Relation{Kind: path.Base(s.Type)}
		switch {
		case s.Mode == "External":
			r.Address = s.Target
		case strings.HasPrefix(s.Target, "/"), strings.HasPrefix(s.Target, `\`):
			r.Part = p.Part(s.Target)
		case s.Target != "":
			r.Part = p.Part(folder + s.Target)
		}
		found.all = append(found.all, r)
		found.byID[s.ID] = r
	}
	return found
}
