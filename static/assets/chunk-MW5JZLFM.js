var o=new Intl.NumberFormat("en").format;function i(t,n){return`${o(t)} ${n}${t===1?"":"s"}`}function l(t,n){let s=new Set(t.split(`
`)),r=n.split(`
`).filter(e=>e.trim().length>1);return r.filter(e=>s.has(e)).length*2>=r.length}export{o as a,i as b,l as c};
